# Needs only make and Python 3.11 or later.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin
INTO_VENV := --python $(BIN)/python --constraint constraints.txt --compile-bytecode

.PHONY: demo test lint pins

demo: .venv/installed
	$(BIN)/regulome demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

# Pin the newest versions that pyproject.toml allows.
pins: | $(UV)
	$(UV) pip compile pyproject.toml --extra dev --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(UV) pip install $(INTO_VENV) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(UV) pip install $(INTO_VENV) --editable '.[dev]'
	touch $@ .venv/installed

$(BIN)/python: | $(UV)
	$(UV) venv --python $(PYTHON) .venv

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
