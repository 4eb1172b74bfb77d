"""Bytes to calls and back, and whatever else the public port serves."""
