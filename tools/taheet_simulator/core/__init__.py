"""Virtual time, the processes that run on it, the faults that are dealt, and the trace."""
