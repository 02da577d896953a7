# The console in Chromium, and the TypeScript example under Node. Both must be on the PATH.

.PHONY: test-server

test-server: .venv/.dev examples/typescript/node_modules/.package-lock.json
	$(BIN)/pytest -m live tests/server $(PYTEST_ARGS)

examples/typescript/node_modules/.package-lock.json: examples/typescript/package-lock.json
	npm ci --prefix examples/typescript --no-audit --no-fund --no-update-notifier
