"""Who is in which room, and the one way that a room is opened."""
