"""The real system under load while networks split and its database fails over. See docs/reliability.md."""
