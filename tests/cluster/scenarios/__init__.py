"""One module for each scenario. Its `run` raises Failure unless the outcome is the right one."""
