.PHONY: fuzz

fuzz: setup ## Fuzz our six parsers for ten minutes each; ARGS="http --seconds 60", or --help
	@exec $(BIN)/python -m tests.fuzz $(ARGS)
