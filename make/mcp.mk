# The real Basic Memory, Mem0, Cognee and reference MCP servers, in environments of their own. The tests
# start and stop them.

MCP_PINS = $(BIN)/uv pip compile - --quiet --no-header --no-annotate
# These two servers need version 1 of the MCP SDK. They are installed without their own lists of
# dependencies, which bring in torch and much else that the tests do not reach.
MCP_SDK1_SERVERS := cognee-mcp==0.5.7 mem0-mcp-server==0.2.1
MCP_SDK1_NEEDS := cognee==1.6.6 mem0ai==2.2.1 "mcp<2" "fastmcp<4" dateparser python-dotenv

.PHONY: test-mcp constraints-mcp

test-mcp: .venv/.dev .venv-basic-memory/.ready .venv-mcp-sdk1/.ready .servers/mcp-memory/.ready
	$(BIN)/pytest -m live tests/mcp_server $(PYTEST_ARGS)

constraints-mcp: $(BIN)/uv
	echo basic-memory==0.24.1 | $(MCP_PINS) --universal --python-version 3.12 \
		--output-file make/basic-memory-constraints.txt
	printf '%s\n' $(MCP_SDK1_NEEDS) | $(MCP_PINS) --universal --python-version 3.11 \
		--output-file make/mcp-sdk1-constraints.txt

# Basic Memory needs Python 3.12 or newer: an installed one if there is any, else conda-forge's.
.venv-basic-memory/.ready: make/basic-memory-constraints.txt | .venv/.dev
	python=$$($(BIN)/uv python find --system --no-python-downloads '>=3.12,<3.15' 2>/dev/null) || { \
		micromamba create --yes --quiet --prefix $(CURDIR)/.servers/python3.12 --channel conda-forge python=3.12 \
		&& python=.servers/python3.12/bin/python; } \
	&& $(BIN)/uv venv --quiet --clear --python "$$python" $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --constraints $< basic-memory
	touch $@

.venv-mcp-sdk1/.ready: make/mcp-sdk1-constraints.txt | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --constraints $< $(MCP_SDK1_NEEDS)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --no-deps $(MCP_SDK1_SERVERS)
	touch $@

# The reference server needs Node.js: an installed one if there is any, else conda-forge's.
.servers/mcp-memory/.ready:
	command -v npm >/dev/null || micromamba create --yes --quiet --prefix $(CURDIR)/.servers/node --channel conda-forge nodejs=22
	PATH="$$PATH:$(CURDIR)/.servers/node/bin" npm install --silent --no-audit --no-fund --no-update-notifier \
		--ignore-scripts --prefix $(@D) @modelcontextprotocol/server-memory@2026.8.31
	touch $@
