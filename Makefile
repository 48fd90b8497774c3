PYTHON ?= python3
COLAB_PYTHON ?= 3.13
BIN := .venv/bin
# Written last, so an interrupted install is taken up again by the next call.
READY := .venv/.ready

.PHONY: lab test test-seeds test-mistakes test-reruns test-colab bench lint lock

# In a container the only user is often root, whom JupyterLab would turn away.
lab: $(READY)
	$(BIN)/jupyter lab --ip=127.0.0.1 --allow-root \
		--LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb $(ARGS)

test: $(READY)
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

test-seeds: $(READY)
	$(BIN)/pytest -n 2 --dist worksteal tests/lessons/seeds.py $(ARGS)

test-mistakes: $(READY)
	$(BIN)/pytest -n 2 --dist worksteal tests/lessons/planted_mistakes.py $(ARGS)

test-reruns: $(READY)
	$(BIN)/pytest -n 2 --dist worksteal tests/lessons/reruns.py $(ARGS)

test-colab: $(READY) .venv-colab/.ready
	$(BIN)/pytest -n 2 --dist worksteal tests/system/colab/imitation.py $(ARGS)

bench: $(READY)
	$(BIN)/python benchmarks/run.py $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: $(READY)
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(READY): requirements.lock pyproject.toml
	@command -v $(PYTHON) >/dev/null || { echo "There is no $(PYTHON) here. Install Python 3.11, 3.12 or 3.13, or name it: make lab PYTHON=/path/to/python3.12"; exit 1; }
	@$(PYTHON) scripts/install.py
	@touch $@

.venv-colab/.ready: tests/system/colab/requirements.txt | $(READY)
	$(BIN)/uv venv --clear --python $(COLAB_PYTHON) .venv-colab
	$(BIN)/uv pip install --python .venv-colab --compile-bytecode -r $<
	@touch $@
