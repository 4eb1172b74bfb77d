.PHONY: fair-play
fair-play: setup-run ## Measure the collusion detector on simulated players (about 4 minutes of CPU); ARGS="--seeds 4"
	$(BIN)/python -m taheet_table.fair_play.simulation $(ARGS)
