"""Finished matches, fair play and operators' calls: the table database, through a process of its own."""
