"""The checks. They read committed rows and the messages that players get, and no service's memory."""
