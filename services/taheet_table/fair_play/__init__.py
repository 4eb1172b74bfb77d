"""The collusion detector: a match's choices, what is remembered of each player, and when a pair is flagged.

Nothing here does I/O. History feeds it the archive, and `simulation` a made-up population.
"""
