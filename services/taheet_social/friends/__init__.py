"""Friendships, and what friends can see and do."""
