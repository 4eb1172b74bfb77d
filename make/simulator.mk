.PHONY: simulate

simulate: setup-run ## 10,000 simulated faults on the real services; ARGS="--seed 1" repeats a run
	$(BIN)/taheet simulate --faults 10000 $(ARGS)
