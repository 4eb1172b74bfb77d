"""The database, and the transaction in which players' lists and inboxes change."""
