"""Rooms that a host arranges."""
