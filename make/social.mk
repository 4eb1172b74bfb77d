.PHONY: bench-presence

bench-presence: setup ## How soon a change of presence reaches 200 friends, on PostgreSQL; ARGS=--help lists more
	$(BIN)/python -m tests.social.bench $(ARGS)
