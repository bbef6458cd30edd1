PYTHON ?= python3
BIN := .venv/bin
MOST_SQL := tests/club tests/cli/test_moderation.py tests/commands/test_looking.py tests/outgoing/test_d*.py

# Where this is set, each of the many processes that the tests start compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all lint bench

run: .venv/run.done
	@exec $(BIN)/turnpost serve

test: .venv/dev.done
	$(BIN)/pytest -n auto --dist worksteal -m "not programs and not slow"

# Adds the slow tests and those that need other programs, and runs those with the most SQL again on PostgreSQL.
test-all: test
	$(BIN)/pytest -n auto --dist worksteal -m "programs or slow"
	$(BIN)/pytest -n auto --dist worksteal --postgresql $(MOST_SQL)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.done
	@for name in rules backgammon_speed thinking moves hogs big_club long_game large_mail reading_load starting web home; do \
		echo "== $$name"; $(BIN)/python -m tests.benchmarks.$$name || exit; \
	done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.done: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[chess]'
	@touch $@

.venv/dev.done: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[chess,dev,imap,metrics,oauth,postgres]'
	@touch $@ .venv/run.done
