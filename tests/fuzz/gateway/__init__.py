"""The four targets that are the gateway, and the gateway in memory that they share."""
