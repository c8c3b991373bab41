PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup lint

demo: setup
	$(BIN)/tableside demo

test: setup
	$(BIN)/pytest

setup: .venv/installed

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
