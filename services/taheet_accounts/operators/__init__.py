"""Named operators, their credentials, the log of what they do, and what they tell every player."""
