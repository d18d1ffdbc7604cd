PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt

.PHONY: sample test lint types

sample: $(VENV)/installed
	$(BIN)/cxr-report draft --sample

test: $(VENV)/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/installed-dev types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow setup.py's folder mapping, so it reads the same layout built from links.
types:
	mkdir -p build/types/cxr_report
	find build/types -xtype l -delete
	ln -sfn $(abspath $(wildcard api/*.py) api/bulk api/cli api/service $(filter-out api/,$(dir $(wildcard */__init__.py)))) build/types/cxr_report
	MYPYPATH=build/types $(BIN)/mypy --package cxr_report

$(VENV)/installed: pyproject.toml constraints.txt
	@echo "Installing into $(VENV). On Linux, PyTorch and CUDA are about 3 GB: see README.md for the small CPU build."
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps scispacy pysbd  # Its pins would downgrade NumPy, and the parts under test need none of them.
	touch $@
