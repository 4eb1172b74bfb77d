"""What comes from outside: the public calls, and the facts of other services."""
