"""What each RPC declares, and what follows from that alone."""
