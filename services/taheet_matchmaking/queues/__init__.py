"""The Ranked queues: tickets, and the matcher that seats them."""
