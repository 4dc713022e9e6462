PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo setup test lint benchmark

demo: .venv/.scoring
	$(BIN)/sqator diff examples/draft.txt examples/final.txt
	@echo
	$(BIN)/sqator score examples/pairs.jsonl

setup: .venv/.everything

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: setup
	$(BIN)/python -m pytest benchmarks $(if $(PAIRS),--pairs $(PAIRS))

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.scoring: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.everything: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[train,serve,dev]"
	@touch $@ .venv/.scoring
