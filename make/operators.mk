.PHONY: bench-operator-log

bench-operator-log: setup-run ## Time pages of an operators' log of 1,000,000 entries on PostgreSQL
	$(BIN)/python scripts/bench_operator_log.py $(ARGS)
