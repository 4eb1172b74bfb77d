"""Rooms in memory: calls come in, a batch is committed, answers and events go out."""
