# The suite on real pods, and the emulated cluster that it runs on. docs/cluster.md describes both.

CLUSTER := $(BIN)/python -m tests.cluster

.PHONY: cluster-test cluster-up cluster-run cluster-down

cluster-test: setup ## Play on real pods, in an emulated cluster or, with ARGS=--use-kubeconfig, in yours
	@exec $(CLUSTER) test $(ARGS)

cluster-up: setup ## Start the emulated cluster, with the chart installed
	@exec $(CLUSTER) up

# Through the environment, so that the command's quotes and dollar signs reach its shell as they were typed.
unexport CMD
cluster-run: export CLUSTER_COMMAND := $(value CMD)
cluster-run: setup ## Run a command that can reach it, as in CMD='kubectl get pods -A'
	@exec $(CLUSTER) run "$$CLUSTER_COMMAND"

cluster-down: setup ## Remove the emulated cluster and the one from `make cluster`, with their data
	@$(CLUSTER) down
	@if kind get clusters 2>/dev/null | grep -qx taheet; then kind delete cluster --name taheet; fi
