"""Web Push: subscriptions, the queue of what is to be sent, and sending it."""
