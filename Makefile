PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt

# Each worker takes whole files, so a module's engine or server starts once.
PARALLEL := --numprocesses auto --dist loadfile
CORE_TESTS := tests/cli tests/core tests/forwarding tests/insights tests/ledger tests/signals tests/test_architecture.py

# Without bytecode files, every process compiles each SDK that it imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-core test-slow lint constraints

demo: .venv/.demo
	$(BIN)/feedbackbridge demo

test: .venv/.dev
	$(BIN)/pytest $(PARALLEL) -m "not live and not slow" $(PYTEST_ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest $(PARALLEL) -m "slow and not live" $(PYTEST_ARGS)

test-core: .venv/.core
	$(BIN)/pytest $(PARALLEL) -m "not live and not external and not slow" $(CORE_TESTS) $(PYTEST_ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra all --group dev --group docs pyproject.toml --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.demo: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[demo]"
	touch $@

.venv/.core: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[postgres,otel]" --group core-tests
	touch $@

# Cognee and Kuzu both install a `kuzu/__init__.py`. Cognee needs its own, so it is installed last.
.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[all]" --group dev
	$(INSTALL) --reinstall --no-deps cognee
	touch $@

# What CI runs once `test` is done. Each has its own folders and ports, so they can run side by side.
.PHONY: test-rest
test-rest: test-slow test-judge test-letta test-mcp test-packaging test-server test-zep3 test-older-mem0 lint docs

# Targets that need servers or environments of their own.
include $(wildcard make/*.mk)
