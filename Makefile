PYTHON ?= python3
BIN := .venv/bin
# Three workers keep two cores busy, since tests of a real process spend time waiting.
PYTEST := $(BIN)/pytest -q -n 3 --maxschedchunk 1

.PHONY: demo run doctor test soak lint bench

demo: .venv/.demo
	$(BIN)/nevermore demo

run: .venv/.run .env
	$(BIN)/nevermore

doctor: .venv/.run
	@$(BIN)/nevermore doctor

test: .venv/.dev
	$(PYTEST)

soak: .venv/.dev
	$(PYTEST) --soak

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m tests.bench

.env:
	install -m 600 .env.example .env

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/.demo .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@
