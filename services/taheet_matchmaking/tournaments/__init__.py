"""Knockouts and timed arenas: their rules, their rows, and the work that moves them on."""
