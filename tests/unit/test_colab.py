"""The quick checks of the Colab set-up. `make test-colab` runs the lessons through it."""

import re
import subprocess
import sys
import tomllib
from importlib import metadata
from types import SimpleNamespace

import pytest

from course_cli import colab_cell
from course_cli.files import notebooks_of, read_notebook
from course_utils import colab
from course_utils.paths import ROOT

PINS = (ROOT / "tests" / "system" / "colab" / "requirements.txt").read_text()
COLAB_VERSIONS = dict(re.findall(r"(?m)^([\w-]+)==(.+)$", PINS))
FIRST_CELL = colab_cell.source()


@pytest.fixture
def pip_calls(monkeypatch):
    """Record what would be run, and answer as pip does when it fails."""
    calls = []

    def fail(command, **options):
        calls.append(command)
        return subprocess.CompletedProcess(command, 1, "", "pip's reason")

    monkeypatch.setattr(subprocess, "run", fail)
    return calls


@pytest.mark.parametrize("lesson", notebooks_of(ROOT), ids=lambda path: path.stem)
def test_every_lesson_starts_with_the_same_cell(lesson):
    first = next(cell for cell in read_notebook(lesson).cells if cell.cell_type == "code")
    wanted = colab_cell.source(colab_cell.repository_of(read_notebook(notebooks_of(ROOT)[0])))
    assert (first.source, first.metadata.tags, first.outputs) == (wanted, ["colab"], [])


def test_the_first_cell_installs_nothing_away_from_colab(pip_calls, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    exec(FIRST_CELL, {})
    assert pip_calls == []


def test_an_upload_is_never_taken_for_a_name_on_an_index(pip_calls, monkeypatch):
    files = SimpleNamespace(upload=lambda: {"course": b""})
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(files=files))
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(RuntimeError, match="pip's reason"):
        exec(FIRST_CELL, {})
    assert pip_calls[0][-2:] == ["--no-deps", "./course"]


def test_nothing_is_installed_where_nothing_is_missing(pip_calls):
    colab.install_what_is_missing()
    assert pip_calls == []


def test_a_runtime_without_tensorflow_is_not_called_ready(pip_calls, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    with pytest.raises(RuntimeError, match="Choose a CPU or GPU runtime"):
        colab.install_what_is_missing()
    assert pip_calls == [] and "ready" not in capsys.readouterr().out


def test_on_colabs_versions_only_the_missing_and_broken_are_installed(pip_calls, monkeypatch):
    def version(name):
        try:
            return {**COLAB_VERSIONS, "regex": "2024.11.6"}[name]
        except KeyError:
            raise metadata.PackageNotFoundError(name) from None

    monkeypatch.setattr(metadata, "version", version)
    with pytest.raises(RuntimeError, match="pip's reason"):
        colab.install_what_is_missing()
    (command,) = pip_calls
    names = {re.split("[<=>]", text)[0] for text in command[command.index("--no-deps") + 1 :]}
    assert names & {*COLAB_VERSIONS, "regex"} == {"keras-hub", "tensorflow-metadata"}
    assert {"importlib-resources", "ai-edge-litert", "python-calamine"} <= names


def test_colab_gets_the_ranges_that_the_package_asks_for():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(colab.NEEDED) - set(declared) == {"sentencepiece", "regex"}  # needed by others


def test_the_helper_imports_before_the_missing_libraries_are_there():
    modules = [re.split("[<=>]", text)[0].replace("-", "_") for text in colab.NEEDED]
    code = f"import sys; sys.modules.update(dict.fromkeys({modules})); import course_utils.colab"
    subprocess.run([sys.executable, "-c", code], check=True)
