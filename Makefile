# Needs only make and Python 3.11 or later. Every target installs what it uses into .venv.

PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
PINS := constraints/pinned.txt
INSTALL := $(BIN)/python -m pip install --quiet --constraint $(PINS) --editable

.PHONY: run test lint types matrix pins results benchmark picture

# ARGS goes to the tool, as in: make run ARGS="mnist --repeats 5"
run: .venv/installed
	$(BIN)/svm-harness run $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check

types: .venv/installed-dev
	$(BIN)/mypy

# pyenv's shims hide every Python but the selected one, so its versions join the end of the path.
matrix: .venv/installed-dev
	for folder in "$$(pyenv root 2>/dev/null)"/versions/*/bin; do PATH="$$PATH:$$folder"; done; \
	$(BIN)/tox run $(ARGS)

# Runs every built-in suite, or SUITES="quick hard", and publishes its table and Markdown report.
# Exit 1 only says that some problem has no certified row, which is a result too.
SUITES ?= $(sort $(basename $(notdir $(wildcard harness/suites/*.toml))))
RESULTS ?= results
results: .venv/installed
	for suite in $(SUITES); do \
		$(BIN)/svm-harness run $$suite --out $(RESULTS)/runs/$$suite || [ $$? -eq 1 ] || exit; \
		$(BIN)/svm-harness report $(RESULTS)/runs/$$suite --format markdown --out $(RESULTS)/$$suite || exit; \
	done

# Every table of docs/performance.md, or ARGS="commands studies". oneDAL has wheels for x86-64 only.
benchmark: .venv/installed-dev
	$(INSTALL) ".[onedal]"
	$(BIN)/python -m benchmarks $(ARGS)

# The first screen of one suite's report, for the README. As root, Chromium starts only without its sandbox.
SUITE ?= quick
picture:
	test -f $(RESULTS)/runs/$(SUITE)/report.html
	chromium --headless $$([ $$(id -u) -eq 0 ] && echo --no-sandbox) --hide-scrollbars --log-level=3 \
		--window-size=1440,980 --force-device-scale-factor=1.5 --screenshot=$(RESULTS)/report.png \
		"file://$(abspath $(RESULTS)/runs/$(SUITE)/report.html)"

# Keeps the pins that still fit pyproject.toml. ARGS=--upgrade takes the newest.
pins: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make pins" --output-file $(PINS) $(ARGS)

$(BIN)/pip:
	$(or $(PYTHON),$(error found no Python 3.11 or later: name one with PYTHON=/path/to/python)) -m venv .venv

.venv/installed: pyproject.toml $(PINS) | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml $(PINS) | $(BIN)/pip
	$(INSTALL) ".[dev]"
	touch .venv/installed $@
