PYTHON ?= python3
BIN := .venv/bin
TORCH := $(shell grep '^torch==' requirements.lock | cut -d' ' -f1)

.PHONY: book lab test lint lock install

book: install
	$(BIN)/edubook build

lab: install
	$(BIN)/jupyter lab

test: install
	$(BIN)/pytest -n auto --dist loadgroup

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

install: .venv/installed

# On Linux, PyPI's torch brings gigabytes of CUDA, so a CPU build goes in first.
.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) tools/supported.py
	$(PYTHON) -m venv .venv
ifeq ($(shell uname),Linux)
	$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' 2>/dev/null || \
	$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' --index-url https://download.pytorch.org/whl/cpu
endif
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[test]'
	touch $@

# Pins what is installed now. To upgrade a package, install it into .venv first.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
