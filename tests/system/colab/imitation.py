"""Run each lesson alone, through its first cell, on Colab's versions: `make test-colab`.

`.venv-colab` holds those versions and is never changed. Each lesson gets an empty environment
on top of it, as it gets a new machine on Colab.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from course_cli import colab_cell
from course_cli.cli import main
from course_cli.files import cells_tagged, lessons_of, notebook_bytes, projects_of, read_notebook
from course_utils.paths import ROOT
from support.lessons import PASTE_SOLUTIONS, claims_of
from support.repository import copy_repository, run

COLAB = ROOT / ".venv-colab"
LESSONS = [lesson.name for lesson in lessons_of(ROOT)]

# Stands in for `google.colab`. As there, an upload lands in the working folder.
GOOGLE_COLAB = """
import os, pathlib, requests, shutil

class files:
    def upload():
        path = pathlib.Path(shutil.copy(os.environ["COLAB_TEST_UPLOAD"], "."))
        return {path.name: path.read_bytes()}
"""
STILL_COLABS_OWN = """
import keras as _keras, numpy as _numpy, tensorflow as _tensorflow, course_utils.colab as _colab
for _library in (_keras, _numpy, _tensorflow):
    assert ".venv-colab" in _library.__file__, _library
assert __import__("pip").__version__ == "24.1.2"
assert int(__import__("chardet").__version__.split(".")[0]) >= 7
assert "site-packages" in _colab.__file__ and not _colab.missing()
"""


@pytest.fixture
def repository(tmp_path):
    return copy_repository(tmp_path / "repository")


@pytest.fixture
def colab(tmp_path, monkeypatch):
    """Return a function that runs a notebook on a new imitation of a Colab machine."""
    machine, content = tmp_path / "machine", tmp_path / "content"
    run(COLAB / "bin" / "python", "-m", "venv", "--without-pip", machine)
    (own,), (colabs,) = (folder.glob("lib/*/site-packages") for folder in (machine, COLAB))
    (own / "colab.pth").write_text(str(colabs))
    (own / "google").mkdir()
    (own / "google" / "colab.py").write_text(GOOGLE_COLAB)

    kernel = tmp_path / "jupyter" / "kernels" / "colab"
    kernel.mkdir(parents=True)
    start = [str(machine / "bin" / "python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    start.append("--IPKernelApp.exec_lines=__import__('google.colab')")
    (kernel / "kernel.json").write_text(json.dumps({"argv": start, "display_name": "Colab"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PATH", f"{machine / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run_alone(lesson, *checks):
        content.mkdir()
        notebook = read_notebook(Path(shutil.copy(lesson, content)))
        # The first cell runs again at the end, as it does when a learner chooses Run all twice.
        again = cells_tagged(notebook, "colab")[0].source
        notebook.cells += [new_code_cell(code) for code in [*checks, STILL_COLABS_OWN, again]]
        NotebookClient(notebook, kernel_name="colab", coalesce_streams=True).execute(cwd=content)
        assert [o.text for o in notebook.cells[-1].outputs] == ["Colab is ready for the lesson.\n"]
        for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
            assert output.get("name") != "stderr", output.text

    return run_alone


@pytest.mark.parametrize("name", LESSONS)
def test_a_published_lesson_runs_and_its_claims_hold(name, repository, colab):
    assert main(["publish", repository.as_uri(), "--course", str(repository)]) == 0
    colab(repository / "notebooks" / name, claims_of(Path(name).stem), PASTE_SOLUTIONS)


@pytest.mark.parametrize("name", [project.name for project in projects_of(ROOT)])
def test_a_published_project_runs(name, repository, colab):
    assert main(["publish", repository.as_uri(), "--course", str(repository)]) == 0
    colab(repository / "notebooks" / "projects" / name)


def test_a_lesson_runs_from_an_uploaded_zip(repository, colab, tmp_path, monkeypatch):
    archive = tmp_path / "course main (1).zip"
    run("git", "archive", "--prefix=course-main/", "-o", archive, "HEAD", cwd=repository)
    monkeypatch.setenv("COLAB_TEST_UPLOAD", str(archive))
    lesson = repository / "notebooks" / LESSONS[1]  # the first to need TFDS
    notebook = read_notebook(lesson)
    colab_cell.write_into(notebook, repository="")  # this repository may have been published
    lesson.write_bytes(notebook_bytes(notebook))
    colab(lesson)
