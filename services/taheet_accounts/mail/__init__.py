"""What is written to players, and how it reaches them."""
