"""Accounts, their names and passwords, and the devices that are signed in to them."""
