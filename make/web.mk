# The browser client. Running the game needs none of this: its build is committed.

NPM := npm --prefix web --silent
# Chromium without its windows, which spends far less on each new visitor.
TAHEET_CHROMIUM ?= chromium-headless-shell
GECKODRIVER_HOME := $(CURDIR)/.cache/geckodriver
TAHEET_GECKODRIVER ?= $(or $(shell command -v geckodriver),$(GECKODRIVER_HOME)/bin/geckodriver)
export TAHEET_CHROMIUM TAHEET_GECKODRIVER
# The browser tests that do not fit into `make verify`: a folder, and those with a tag.
LONG_SPECS := social/|@long

.PHONY: web web-api chromium firefox-webkit lint-web verify-web verify-web-long verify-browsers

lints: lint-web
verify-extra: verify-web

web/node_modules/.package-lock.json: web/package-lock.json
	@node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)' || \
		{ echo "The web client's tools need Node.js 20.19 or later, with npm." >&2; exit 1; }
	cd web && npm ci --ignore-scripts

web-api: setup web/node_modules/.package-lock.json
	$(NPM) run generate

web: web-api ## Build the browser client and the console into the gateway's static files
	$(BIN)/python scripts/generate_lesson.py
	$(NPM) run build

lint-web: web-api
	$(BIN)/python scripts/generate_lesson.py --check
	$(NPM) run lint
	$(NPM) test

apt_install = { as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); $$as_root apt-get update -q && \
	$$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $(1); }

chromium:
	@command -v "$(TAHEET_CHROMIUM)" >/dev/null || $(call apt_install,chromium-headless-shell) || \
		{ echo "Install Chromium, or name its program in TAHEET_CHROMIUM." >&2; exit 1; }

firefox-webkit:
	@(for program in firefox-esr WebKitWebDriver xvfb-run xauth; do command -v $$program || exit; done) >/dev/null || \
		$(call apt_install,firefox-esr webkit2gtk-driver xvfb xauth) || \
		{ echo "Install firefox-esr, webkit2gtk-driver, xvfb and xauth." >&2; exit 1; }
	@command -v "$(TAHEET_GECKODRIVER)" >/dev/null || \
		micromamba create -qy -p $(GECKODRIVER_HOME) -c conda-forge geckodriver || \
		{ echo "Put Mozilla's geckodriver on the PATH, or install micromamba to have it fetched." >&2; exit 1; }

verify-web: web-api chromium ## Check the committed builds, then play and work the console in a real browser
	cd web && node scripts/check-build.mjs
	$(NPM) run e2e -- --grep-invert '$(LONG_SPECS)'

verify-web-long: web-api chromium ## The other browser tests: friends, push, tournaments, installing, and the slow ones
	$(NPM) run e2e -- --grep '$(LONG_SPECS)'

verify-browsers: web-api firefox-webkit ## The main journeys in Firefox and WebKit; ARGS="--project webkit" runs one
	$(NPM) run e2e:webdriver -- $(ARGS)
