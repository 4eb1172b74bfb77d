"""Friends, presence, invitations, the inbox and Web Push."""
