"""The tables, and the statements on those that several parts share."""
