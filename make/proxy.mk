# Mem0's npm client, through the proxy. Node must be on the PATH.

.PHONY: test-proxy

test-rest: test-proxy

test-proxy: .venv/.dev .servers/mem0-npm/.ready
	$(BIN)/pytest -m live tests/proxy $(PYTEST_ARGS)

# Its peer dependencies are the stores of its open-source part, which the hosted client does not load.
.servers/mem0-npm/.ready:
	npm install --silent --no-audit --no-fund --no-update-notifier --ignore-scripts --legacy-peer-deps \
		--no-package-lock --prefix $(@D) mem0ai@3.3.1
	touch $@
