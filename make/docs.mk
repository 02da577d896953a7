# The manual as a site, in site/. Any warning, such as a broken link, fails the build.
.PHONY: docs

docs: .venv-docs/.ready
	NO_MKDOCS_2_WARNING=true .venv-docs/bin/mkdocs build

# An environment of its own, so that reading the manual needs no vendor's SDK.
.venv-docs/.ready: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --constraints constraints.txt --group docs
	touch $@
