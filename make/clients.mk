# For people who write clients.

EXAMPLE := examples/typescript

.PHONY: api api-reference lint-api-reference example-typescript both-transports

lints: lint-api-reference

api: setup-run ## Export the public API to dist/api, to generate a client from; ARGS=--help lists more
	@$(BIN)/python scripts/export_api.py $(ARGS)

api-reference: setup ## Generate docs/api.md and docs/operator-api.md from proto/
	$(BIN)/python scripts/generate_api_reference.py

lint-api-reference: setup
	$(BIN)/python scripts/generate_api_reference.py --check

$(EXAMPLE)/node_modules/.package-lock.json: $(EXAMPLE)/package-lock.json
	@scripts/needs.sh npm
	cd $(EXAMPLE) && npm ci --ignore-scripts

example-typescript: setup $(EXAMPLE)/node_modules/.package-lock.json ## Build the TypeScript example from the exported API
	$(BIN)/python scripts/export_api.py $(EXAMPLE)/dist/api
	cd $(EXAMPLE) && $(CURDIR)/$(BIN)/buf generate dist/api && node_modules/.bin/tsc

both-transports: setup ## The end-to-end and fault suites over gRPC-web and over the socket; CI splits them
	$(PYTEST) --both-transports $(ARGS)
