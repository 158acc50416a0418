PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
FOR_DEMO := .venv/.for-demo
READY := .venv/.ready
# Large, and only for what the demo never does: reading attached documents, hearing voice, PostgreSQL, fetching a model.
NOT_IN_DEMO := kreuzberg|soundfile|psycopg|huggingface-hub
DEPENDENCIES := import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")

.PHONY: demo test test-all lint messages pictures docs

demo: $(FOR_DEMO)
	@$(BIN)/qinghai demo --port $(PORT)

test: $(READY)
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

test-all: $(READY)
	$(BIN)/pytest -n 3 --dist worksteal

# The settings make a data folder as they load, and these targets should leave none in the user's home.
demo lint messages docs: export QINGHAI_HOME := $(CURDIR)/.venv/qinghai-home
demo lint messages docs: export DATABASE_URL :=

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/qinghai makemigrations --check --dry-run

docs: $(READY)
	$(BIN)/python -m tests.docs.reference

# Needs GNU gettext.
messages: $(READY)
	$(BIN)/qinghai makemessages --locale zh_Hans --no-location --no-obsolete --no-wrap --ignore tests
	$(BIN)/qinghai compilemessages --locale zh_Hans --ignore .venv

# The manual's screenshots. Needs Chromium.
pictures: $(READY)
	$(BIN)/python docs/images/make.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Qinghai needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv

# Compiling is left to compileall, which uses every core where pip would use one.
$(FOR_DEMO): requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing what the demo needs into .venv. The first time takes a minute."
	@$(BIN)/python -c '$(DEPENDENCIES)' | grep -Ev '^($(NOT_IN_DEMO))' > .venv/demo.txt
	@$(PIP) --no-compile --requirement .venv/demo.txt --constraint requirements.txt
	@$(BIN)/python -m compileall -qq -j0 .venv/lib/*/site-packages/lark_oapi .venv/lib/*/site-packages/django || true
	@$(PIP) --no-deps --editable .
	@touch $@

$(READY): requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing everything into .venv. The first time takes a minute or two."
	@$(PIP) --no-compile --requirement requirements.txt
	@$(BIN)/python -m compileall -qq -j0 .venv/lib || true
	@$(PIP) --no-deps --editable .
	@touch $@ $(FOR_DEMO)
