PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install --no-compile
DOCS ?= $(if $(TASKS),docs)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test test-slow lint site data benchmarks

demo: .venv/demo-installed
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) --notebook-dir=. \
		--LabApp.default_url=/lab/tree/notebooks/quickstart.ipynb

test: .venv/dev-installed
	cd js && npm test
	$(BIN)/pytest -n 2

test-slow: .venv/dev-installed .venv/embed-installed
	$(BIN)/pytest -n 2 -m slow

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd js && npm run check

site: .venv/dev-installed
	rm -rf build/pages && mkdir -p build/pages && cp -r README.md CHANGELOG.md docs notebooks build/pages
	$(BIN)/mkdocs build

data: .venv/dev-installed
	$(BIN)/python -m benchmarks.fetch $(if $(DATA),--data "$(DATA)")

benchmarks: .venv/benchmarks-installed
	$(BIN)/python -m benchmarks all $(if $(DATA),--data "$(DATA)") $(if $(TASKS),--tasks "$(TASKS)") $(if $(DOCS),--docs "$(DOCS)")

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Installing also builds the front end, with a Node that the installer fetches for the purpose.
.venv/%-installed: pyproject.toml js/package.json $(wildcard js/*.ts* js/[!nt]*/*.* js/transport/* js/pages/*/*) | $(BIN)/python
	$(INSTALL) --quiet --editable ".[$*]"
	touch $@
