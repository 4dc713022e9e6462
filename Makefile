PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo setup test models lint wheel

demo: .venv/.scoring
	$(BIN)/sqator diff examples/draft.txt examples/final.txt
	@echo
	$(BIN)/sqator score examples/pairs.jsonl
	@echo
	$(BIN)/sqator review examples/export-zh.csv --out review/zh
	$(BIN)/sqator review examples/export-en.csv --out review/en

setup: .venv/.everything

test: setup
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

# Public models that a few tests use if they are here. Nothing else in the tests downloads.
models: setup
	for name in HuggingFaceTB/SmolLM2-135M-Instruct google-t5/t5-small; do \
	  HF_HUB_DISABLE_TELEMETRY=1 $(BIN)/hf download --quiet $$name \
	    --include "*.json" --include "*.txt" --include "*.model" --include model.safetensors \
	    || exit; \
	done

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The wheel alone, in a new environment and folder, must score and review.
wheel: | $(BIN)/python
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir "$$scratch" . && \
	$(PYTHON) -m venv "$$scratch/env" && cd "$$scratch" && \
	env/bin/pip install --quiet --constraint "$(CURDIR)/constraints.txt" *.whl && \
	env/bin/sqator review "$(CURDIR)/examples/export-zh.csv" --out review && \
	env/bin/sqator score "$(CURDIR)/examples/pairs.jsonl" --out results.xlsx

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.scoring: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.everything: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[train,serve,cohan,dev]"
	@touch $@ .venv/.scoring
