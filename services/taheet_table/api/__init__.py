"""What gateways and other services call: the link, and the internal RPCs."""
