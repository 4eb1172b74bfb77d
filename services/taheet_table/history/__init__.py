"""Finished matches, replays and reviews: the table database, read by a process of its own."""
