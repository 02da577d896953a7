# CrewAI needs an older pydantic than the other tests use, so its example has an environment of its own.
CREWAI_PACKAGES := crewai pytest pytest-asyncio

.PHONY: test-crewai constraints-crewai

test-rest: test-crewai

test-crewai: .venv-crewai/.ready
	.venv-crewai/bin/pytest -m live tests/test_examples.py -k crewai $(PYTEST_ARGS)

constraints-crewai: $(BIN)/uv
	printf '%s\n' $(CREWAI_PACKAGES) | $(BIN)/uv pip compile - pyproject.toml --quiet --universal \
		--python-version 3.11 --no-header --no-annotate --output-file make/crewai-constraints.txt

.venv-crewai/.ready: pyproject.toml make/crewai-constraints.txt | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --constraints make/crewai-constraints.txt \
		--editable . $(CREWAI_PACKAGES)
	touch $@
