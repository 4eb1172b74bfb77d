"""The suite on real pods: `make cluster-test`. docs/cluster.md describes it."""
