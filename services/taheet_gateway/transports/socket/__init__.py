"""One WebSocket that carries all of a player's calls and streams."""
