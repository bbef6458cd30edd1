PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
INSTALL := $(PIP) --constraint requirements.lock
PYTEST := $(BIN)/pytest --dist worksteal --maxprocesses 8
# The extra shogi brings xiangqi too.
GAMES_DONE := .venv/chess.done .venv/shogi.done
CORES := $(shell getconf _NPROCESSORS_ONLN)
ON_POSTGRESQL := tests/club tests/commands tests/web tests/cli/test_admin.py tests/cli/test_moderation.py \
	tests/outgoing/test_d*.py

# Where this is set, each of the many processes that the tests start compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run dev test test-all lint bench lock

run: $(GAMES_DONE)
	@exec $(BIN)/turnpost serve

dev: .venv/dev.done

test: .venv/dev.done
	$(PYTEST) -n $(CORES) -m "not programs and not slow"

# Adds the slow tests and those that need other programs. Many of them wait for a process, so there
# is one worker more. Then a few tests that between them run all of the SQL repeat on PostgreSQL.
test-all: test
	$(PYTEST) -n $$(($(CORES) + 1)) -m "programs or slow"
	$(PYTEST) -n $(CORES) -m "not programs" --postgresql --distinct-sql $(ON_POSTGRESQL)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.done
	@for name in rules backgammon_speed thinking moves hogs big_club big_board long_game large_mail reading_load starting web home; do \
		echo "== $$name"; $(BIN)/python -m tests.benchmarks.$$name || exit; \
	done

# Pins the newest version of each library that pyproject.toml allows, for every system and Python.
lock: | $(BIN)/pip
	$(PIP) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --all-extras --universal --no-annotate \
		--python-version 3.11 --custom-compile-command 'make lock' --output-file requirements.lock

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.done: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

# A game whose library will not install stops no other, and is tried again the next time.
$(GAMES_DONE): .venv/%.done: .venv/run.done
	-$(INSTALL) --editable '.[$*]' && touch $@

# Python compiles the modules that it needs in much less time than pip takes for all of them.
.venv/dev.done: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --no-compile --editable '.[chess,dev,imap,metrics,oauth,postgres,shogi,xiangqi]'
	@touch $@ .venv/run.done $(GAMES_DONE)
