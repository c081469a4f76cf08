PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab demo test check notebooks

lab: .venv/.ready
	$(BIN)/nerlab lab

demo: .venv/.ready
	$(BIN)/nerlab demo

test: .venv/.ready
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

check: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Refreshes the outputs that the notebooks are committed with.
notebooks: .venv/.ready
	$(BIN)/python tests/notebook_runner.py

.venv/.ready: pyproject.toml pins.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nerlab needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint pins.txt --editable '.[dev]'
	touch $@
