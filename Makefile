BIN := .venv/bin

.PHONY: demo test kernel lint

demo: .venv/.has-run
	$(BIN)/uth demo $(ARGS)

test: .venv/.has-test
	$(BIN)/pytest -n auto $(ARGS)

kernel: .venv/.has-test
	UTH_KERNEL=yes $(BIN)/pytest --verbose --durations=0 tests/hil/test_kernel.py $(ARGS)

lint: .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

.venv/.has-%: pyproject.toml scripts/setup
	scripts/setup $*
	touch $@
