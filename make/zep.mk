# Zep 3's SDK cannot be installed beside version 4, so its tests have an environment of their own.
ZEP3 := .venv-zep3
ZEP3_TESTS := $(ZEP3)/bin/pytest $(addprefix tests/adapters/,test_zep3.py test_zep_answers.py test_zep_facts.py)

.PHONY: test-zep3 record-zep3

test-zep3: $(ZEP3)/.ready
	$(ZEP3_TESTS) $(PYTEST_ARGS)

record-zep3: $(ZEP3)/.ready
	$(RECORD) $(ZEP3_TESTS) -k replayed

$(ZEP3)/.ready: pyproject.toml make/zep3-constraints.txt | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(ZEP3)
	$(BIN)/uv pip install --quiet --python $(ZEP3)/bin/python --constraints make/zep3-constraints.txt \
		--editable ".[zep]" pytest pytest-asyncio vcrpy
	touch $@
