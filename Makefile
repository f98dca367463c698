# Every target sets up what it needs. Pass options to riskbrief as ARGS="--series DJIA".
PYTHON ?= python3
BIN := .venv/bin
RISKBRIEF := $(BIN)/riskbrief
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint requirements.lock --editable
# pip would compile on one core, and the libraries' own tests too. Some ship files that are not meant to compile.
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
SOURCES := $(shell find analysis report -name '*.py')

# `make report send` must still mail the good series when one has failed.
MAKEFLAGS += --keep-going --no-print-directory
.NOTPARALLEL:
.PHONY: setup demo report send diff test lint bench wheel lock schema

setup: .venv/.quarto .venv/.bytecode

demo: setup .venv/.extra-demo
	@$(RISKBRIEF) build --demo --as-of 2022-12-27 $(ARGS)
	@$(RISKBRIEF) build --demo $(ARGS)
	@$(RISKBRIEF) diff 2022-12-27 2022-12-28 --series DEMO --formats html,pdf $(ARGS)
	@$(RISKBRIEF) build --demo-book $(ARGS)

# As the daily job, `make report send` also builds the days that were missed.
report: setup
	@$(RISKBRIEF) build $(if $(filter send,$(MAKECMDGOALS)),--catch-up) $(ARGS)

send diff: setup
	@$(RISKBRIEF) $@ $(ARGS)

test: setup .venv/.extra-test
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/.extra-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: setup .venv/.extra-bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

wheel: .venv/.extra-dev
	$(BIN)/python -m build --wheel

schema: .venv/.installed
	$(BIN)/python -c 'import msgspec.json as j, riskbrief.analysis.results as r; print(j.format(j.encode(j.schema(r.Results))).decode())' \
		> docs/results.schema.json

lock:
	uv pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --output-file requirements.lock

.venv/.installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "riskbrief needs Python 3.11 or later: make PYTHON=...")'
	@echo "Installing riskbrief into .venv" >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) .
	@$(COMPILE)
	@touch $@

.PRECIOUS: .venv/.extra-%
.venv/.extra-%: .venv/.installed
	@echo "Installing the $* extra" >&2
	@$(INSTALL) '.[$*]'
	@$(COMPILE)
	@touch $@

.venv/.bytecode: .venv/.installed $(SOURCES)
	@$(BIN)/python -m compileall -q analysis report
	@touch $@

.venv/.quarto: .venv/.installed
	@$(RISKBRIEF) setup
	@touch $@
