BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.has-run
	$(BIN)/uth demo $(ARGS)

test: .venv/.has-test
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

.venv/.has-%: pyproject.toml scripts/setup
	scripts/setup $*
	touch $@
