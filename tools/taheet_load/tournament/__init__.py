"""`taheet loadtest tournament`."""
