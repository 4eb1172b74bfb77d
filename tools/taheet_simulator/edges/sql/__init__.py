"""Real SQL on SQLite, with the locks, sessions and time-outs of PostgreSQL."""
