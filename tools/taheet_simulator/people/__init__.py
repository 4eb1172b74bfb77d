"""Simulated players and an operator, who use only the public API."""
