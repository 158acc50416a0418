PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-all lint messages

demo: $(READY)
	@$(BIN)/qinghai demo --port $(PORT)

test: $(READY)
	$(BIN)/pytest -n 3 --dist worksteal -m "not slow"

test-all: $(READY)
	$(BIN)/pytest -n 3 --dist worksteal

# The settings make a data folder as they load, and these targets should leave none in the user's home.
demo lint messages: export QINGHAI_HOME := $(CURDIR)/.venv/qinghai-home
lint messages: export DATABASE_URL :=

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/qinghai makemigrations --check --dry-run

# Needs GNU gettext.
messages: $(READY)
	$(BIN)/qinghai makemessages --locale zh_Hans --no-location --no-obsolete --no-wrap --ignore tests
	$(BIN)/qinghai compilemessages --locale zh_Hans --ignore .venv

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Qinghai needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	@echo "Installing into .venv. The first time takes a minute or two."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --requirement requirements.txt
	@# On every core, where pip would use one.
	@$(BIN)/python -m compileall -qq -j0 .venv/lib || true
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	@touch $@
