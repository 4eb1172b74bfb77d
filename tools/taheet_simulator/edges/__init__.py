"""What stands in for the network, NATS and the database server."""
