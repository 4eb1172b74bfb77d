# Every target sets up whatever it needs. `make help` lists them.

# The system's build of python3's version, if it can make an environment. Distributions optimise theirs with a
# profile, as the image's is. pyenv does not, and a move costs an eighth more on its build.
ifndef PYTHON
PYTHON := $(shell system=/usr/bin/$$(python3 -c 'import sys; print("python%d.%d" % sys.version_info[:2])'); \
	$$system -c 'import ensurepip' 2>/dev/null && echo $$system || echo python3)
endif
BIN := .venv/bin
ARGS ?=
# The tests often wait for processes, so several files run at a time.
AT_ONCE = 2
PYTEST = $(BIN)/pytest --numprocesses $(AT_ONCE) --dist loadfile

.DEFAULT_GOAL := help
# Only the lints can share the machine, and `lint` asks for that.
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif
.PHONY: help setup setup-run run test verify verify-extra verify-long verify-image lint lints lint-python format proto lock chaos

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 20

setup: ## Make .venv, with `taheet` and the tools for development
	@$(PYTHON) scripts/setup_venv.py dev

setup-run:
	@$(PYTHON) scripts/setup_venv.py run

run: setup-run ## Run the whole system; pass options as in ARGS="--port 9000"
	@exec $(BIN)/taheet up $(ARGS)

test: AT_ONCE = 3
test: lint ## Lint, types, import rules and the quick tests
	$(PYTEST) -m "not slow" $(ARGS)

verify: setup verify-extra ## The slow suites: browsers, faults, chaos, the chart, installing
	$(PYTEST) -m "slow and not image and not long" $(ARGS)

verify-long: setup ## The suites that do not fit into the twenty minutes of `make verify`
	$(PYTEST) -m long $(ARGS)

verify-image: setup ## Run the chart's pods as processes, from what the Dockerfile installs
	$(BIN)/pytest -m image $(ARGS)

# Files in make/ add their own checks as prerequisites of `lints` and `verify-extra`.
verify-extra: setup
lints: lint-python

lint: setup ## Only the lint, types and import rules
	@$(MAKE) --no-print-directory --jobs 2 SIDE_BY_SIDE=1 lints

lint-python: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/python scripts/generate_proto.py --check

format: setup ## Format the Python code and sort its imports
	$(BIN)/ruff check --fix --select I
	$(BIN)/ruff format

proto: setup ## Generate the Python code from proto/
	$(BIN)/python scripts/generate_proto.py

COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --generate-hashes --python-version 3.11 \
	--custom-compile-command 'make lock'

lock: setup ## Pin requirements/ from pyproject.toml; ARGS=--upgrade moves the pins
	$(COMPILE) $(ARGS) -o requirements/run.txt
	$(COMPILE) $(ARGS) --extra dev -c requirements/run.txt -o requirements/dev.txt

chaos: setup-run ## Kill, freeze and restart everything under load, then audit; ARGS="--faults 200"
	$(BIN)/taheet chaos $(ARGS)

include $(wildcard make/*.mk)
