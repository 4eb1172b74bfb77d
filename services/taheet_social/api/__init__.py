"""The handlers of the RPCs, and of the facts that social follows."""
