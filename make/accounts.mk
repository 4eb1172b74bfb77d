.PHONY: bench-players

bench-players: setup-run ## Time operators' searches and lists with 1,000,000 players on PostgreSQL
	$(BIN)/python scripts/bench_players.py $(ARGS)
