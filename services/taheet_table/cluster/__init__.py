"""How workers share the partitions: leases, eviction and balancing."""
