PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo setup test models lint benchmark

demo: .venv/.scoring
	$(BIN)/sqator diff examples/draft.txt examples/final.txt
	@echo
	$(BIN)/sqator score examples/pairs.jsonl

setup: .venv/.everything

test: setup
	$(BIN)/python -m pytest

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

benchmark: setup
	$(BIN)/python -m pytest benchmarks $(if $(PAIRS),--pairs $(PAIRS))

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.scoring: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.everything: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[train,serve,cohan,dev]"
	@touch $@ .venv/.scoring
