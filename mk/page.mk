# The HTML pages' tests, linters and screenshot. These need Node.js, and all but lint-page need
# Chromium: `chromium` on PATH, or CHROMIUM=PATH. Building the program needs neither.
NODE_HOME := tests/browser
NODE_TOOLS := $(NODE_HOME)/node_modules/.package-lock.json
WITH_PROGRAM = ROLLAUDIT=$(abspath $(BUILD)/rollaudit)

.PHONY: test-browser lint-page screenshot
test: test-browser

$(NODE_TOOLS): $(NODE_HOME)/package.json $(NODE_HOME)/package-lock.json
	cd $(NODE_HOME) && npm ci --no-audit --no-fund --ignore-scripts

test-browser: $(BUILD)/rollaudit $(NODE_TOOLS)
	$(WITH_PROGRAM) node --test --test-concurrency=1 $(sort $(wildcard tests/browser/*.test.js))

lint-page: $(NODE_TOOLS)
	$(NODE_HOME)/node_modules/.bin/eslint --config $(NODE_HOME)/eslint.config.js --max-warnings 0 \
		analyzer $(NODE_HOME)
	$(NODE_HOME)/node_modules/.bin/tsc --project $(NODE_HOME)

screenshot: $(BUILD)/rollaudit $(NODE_TOOLS)
	$(WITH_PROGRAM) node tests/browser/screenshot.js docs/images/review.png
