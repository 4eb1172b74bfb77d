IMAGE_REPOSITORY ?= taheet
IMAGE_TAG ?= $(shell sed -n 's/^appVersion: "\(.*\)"/\1/p' helm/taheet/Chart.yaml)

.PHONY: image cluster chart-files

image: ## Build the container image; set IMAGE_REPOSITORY and IMAGE_TAG to name it
	@scripts/needs.sh docker
	docker build --tag $(IMAGE_REPOSITORY):$(IMAGE_TAG) .

cluster: ## Build the image and install the chart in a local kind cluster, on port 8080
	@scripts/cluster.sh

chart-files: setup ## Generate docs/settings.md, the chart's copies of settings and defaults, and the dashboards
	$(BIN)/python scripts/generate_settings.py
	$(BIN)/python scripts/generate_dashboards.py
