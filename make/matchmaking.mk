.PHONY: bench-grouping
bench-grouping: setup ## Compare grouping 100,000 waiting tickets with grouping 10,000
	.venv/bin/python scripts/bench_grouping.py

.PHONY: bench-seating
bench-seating: setup ## What a match costs matchmaking, in CPU and statements; ARGS=--help lists more
	.venv/bin/python -m tests.matchmaking.bench $(ARGS)

.PHONY: bench-tournament
bench-tournament: setup-run ## A knockout of 1,024 on PostgreSQL while services are killed; ARGS="--players 64"
	.venv/bin/python -m taheet_load.bench tournament $(ARGS)
