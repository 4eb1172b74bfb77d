# Split networks, failovers and a full disk. docs/reliability.md describes the suite.

PARTITIONS := $(BIN)/python -m tests.partitions

.PHONY: partitions partitions-short

partitions: setup ## Cut networks and fail PostgreSQL over under load, as root; ARGS=--help lists the scenarios
	@exec $(PARTITIONS) $(ARGS)

partitions-short: setup
	$(PARTITIONS) worker-database-in primary-killed

verify-extra: partitions-short
