"""Calls, whatever carried them, and their way to whoever answers them."""
