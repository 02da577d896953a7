# The judge on a real language model, of 135 million parameters. It downloads 270 MB once.
.PHONY: test-judge

test-judge: .venv/.dev
	$(BIN)/pytest -m live tests/signals/test_judge.py tests/judge $(PYTEST_ARGS)
