"""The table database: rooms, their journal, the archive and the list of results."""
