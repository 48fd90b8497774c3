PYTHON ?= python3
COLAB_PYTHON ?= 3.13
BIN := .venv/bin
UV := $(PYTHON) scripts/install.py uv
PYTEST := $(BIN)/pytest -n 2 --dist worksteal
# Written last, so an interrupted install is taken up again by the next call.
READY := .venv/.ready

.PHONY: lab check update lab-source site bench lint lock
.PHONY: test test-seeds test-mistakes test-reruns test-saved test-gpu test-colab

lab: $(READY)
	@$(BIN)/course lab my-course $(ARGS)

check: $(READY)
	@$(BIN)/course check my-course $(ARGS)

update: $(READY)
	@$(BIN)/course update my-course

# For contributors: the notebooks that git tracks.
lab-source: $(READY)
	$(BIN)/jupyter lab --ip=127.0.0.1 --allow-root --LabApp.default_url=/lab/tree/notebooks $(ARGS)

site: $(READY)
	$(BIN)/course export site --edition html --overwrite

test: $(READY)
	$(PYTEST) $(ARGS)

test-seeds: $(READY)
	$(PYTEST) tests/lessons/seeds.py tests/projects/seeds.py $(ARGS)

test-mistakes: $(READY)
	$(PYTEST) tests/lessons/planted_mistakes.py $(ARGS)

test-reruns: $(READY)
	$(PYTEST) tests/lessons/reruns.py $(ARGS)

test-saved: $(READY)
	$(PYTEST) tests/lessons/saved.py $(ARGS)

test-gpu: $(READY)
	$(PYTEST) tests/lessons/faked_gpu.py $(ARGS)

test-colab: $(READY) .venv-colab/.ready
	$(PYTEST) tests/system/colab/imitation.py $(ARGS)

bench: $(READY)
	$(BIN)/python benchmarks/run.py $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: $(READY)
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(READY): requirements.lock pyproject.toml
	@command -v $(PYTHON) >/dev/null || { echo "There is no $(PYTHON) here. Install Python 3.11, 3.12 or 3.13, or name it: make lab PYTHON=/path/to/python3.12"; exit 1; }
	@$(PYTHON) scripts/install.py
	@touch $@

.venv-colab/.ready: tests/system/colab/requirements.txt | $(READY)
	$(UV) venv --clear --python $(COLAB_PYTHON) .venv-colab
	$(UV) pip install --python .venv-colab --compile-bytecode -r $<
	@touch $@
