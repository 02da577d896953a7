# Older releases of mem0ai cannot be installed beside the newest, so each has an environment of its own.
# 2.0.0 is there because its `delete_all` removes only one page of memories.
OLDER_MEM0 := 0.1.118 1.0.11 2.0.0
OLDER_MEM0_TESTS := $(addprefix test-mem0-,$(OLDER_MEM0))

.PHONY: test-older-mem0 $(OLDER_MEM0_TESTS)
.PRECIOUS: .venv-mem0-%/.ready

test-older-mem0: $(OLDER_MEM0_TESTS)

$(OLDER_MEM0_TESTS): test-mem0-%: .venv-mem0-%/.ready
	.venv-mem0-$*/bin/pytest tests/adapters/test_mem0_versions.py tests/adapters/test_mem0_facts.py $(PYTEST_ARGS)

.venv-mem0-%/.ready: pyproject.toml make/mem0-constraints.txt | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --constraints make/mem0-constraints.txt \
		--editable . mem0ai==$* pytest pytest-asyncio
	touch $@
