BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal

.PHONY: demo release test test-slow test-all lowest kernel arm pi kiosk lint

demo: .venv/.has-run
	$(BIN)/uth demo $(ARGS)

release: .venv/.has-run
	$(BIN)/python scripts/release $(ARGS)

test: .venv/.has-test
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/.has-test
	$(PYTEST) -m slow $(ARGS)

test-all: .venv/.has-test
	$(PYTEST) $(ARGS)

lowest: .venv/.has-test
	scripts/lowest

kernel: .venv/.has-test
	UTH_KERNEL=yes $(BIN)/pytest --verbose --durations=0 tests/hil/test_kernel.py -k 'not arm and (boots or rewrites or button or lacks or keyboard)' $(ARGS)

arm:
	$(MAKE) kernel ARGS="-k arm $(ARGS)"

pi:
	$(MAKE) kernel ARGS="-k raspi3b $(ARGS)"

kiosk:
	$(MAKE) kernel ARGS="-k first_console $(ARGS)"

lint: .venv/.has-lint node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	node_modules/.bin/eslint

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.venv/.has-%: pyproject.toml scripts/setup
	scripts/setup $*
	touch $@
