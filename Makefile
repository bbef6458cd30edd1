PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/run.done
	@exec $(BIN)/turnpost serve

test: .venv/dev.done
	$(BIN)/pytest -n auto

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.done
	@for name in rules moves big_club large_mail web; do \
		echo "== $$name"; $(BIN)/python -m tests.benchmarks.$$name || exit; \
	done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.done: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev.done: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,imap,metrics,postgres]'
	@touch $@ .venv/run.done
