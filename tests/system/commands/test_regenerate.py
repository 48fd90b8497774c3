"""`course regenerate` on small notebooks, faults included."""

import os
import shutil
import signal
import subprocess

import pytest
from nbformat.v4 import new_markdown_cell

from course_cli import colab_cell, starters
from course_cli.cli import main
from course_cli.files import cells_tagged, notebooks_of, read_notebook
from course_utils.paths import ROOT
from support.commands import (
    COURSE,
    exercise,
    interrupted,
    lesson,
    printed,
    snapshot,
    tagged,
    with_little_disk,
)


def test_regenerate_adds_only_outputs_and_gives_the_same_bytes_twice(course, monkeypatch):
    # Another Python that the user has registered under the usual name must not be taken.
    other = course / "jupyter" / "kernels" / "python3"
    other.mkdir(parents=True)
    (other / "kernel.json").write_text('{"argv": ["false"], "display_name": "Other"}')
    monkeypatch.setenv("JUPYTER_PATH", str(course / "jupyter"))
    pieces = "print('0%', end='', flush=True)\nprint('\\rdone')"
    path = lesson("01_first", new_markdown_cell("# É"), tagged("raises-exception", "%oops"), pieces)
    path.chmod(0o640)
    before = read_notebook(path)

    assert main(["regenerate"]) == 0
    first, after = path.read_bytes(), read_notebook(path)
    assert [(c.id, c.metadata) for c in after.cells] == [(c.id, c.metadata) for c in before.cells]
    assert after.metadata == {"language_info": {"name": "python"}}
    assert [output.text for output in after.cells[-1].outputs] == ["done\n"]
    assert main(["regenerate", str(path)]) == 0
    assert path.read_bytes() == first and path.stat().st_mode & 0o777 == 0o640


def test_a_failure_names_lesson_and_cell_and_the_other_lessons_still_run(course, capsys):
    faults = {
        "01_error": ("1 / 0", "ZeroDivisionError"),
        "02_dead": ("import os; os._exit(0)", "Kernel died"),
        "03_exit": ("import sys; sys.exit(0)", "SystemExit"),
        "04_magic": ("%nonsense", "`%nonsense` not found"),
    }
    for name, (source, _) in faults.items():
        lesson(name, new_markdown_cell("# Title"), "print('first')", source, "print('last')")
    (course / "notebooks" / "05_broken.ipynb").write_text("{")
    before = snapshot(course)
    good = lesson("06_good", "print('fine')")

    assert main(["regenerate"]) == 1
    said = capsys.readouterr().err
    for name, (source, reason) in faults.items():
        (line,) = (line for line in said.splitlines() if line.startswith(f"{name} failed"))
        assert f"in code cell 2 ({source})" in line and reason in line
    assert "05_broken.ipynb is not a notebook" in said and "5 of 6 failed" in said
    assert printed(good) == "fine\n"
    assert snapshot(course) == before | {good: good.read_bytes()}


def test_an_edit_made_during_the_run_is_kept(course, capsys):
    path = lesson("01_first", "open('notebooks/01_first.ipynb', 'w').write('edited')")
    assert main(["regenerate"]) == 1
    assert path.read_text() == "edited" and "edited while it ran" in capsys.readouterr().err


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_leaves_the_notebook_and_no_kernel(course, tmp_path, sent, code):
    wait = "import os, time; os.mkdir(f'../kernel-{os.getpid()}'); time.sleep(600)"
    lesson("01_first", "print('first')", wait)
    lesson("02_second", "print('never')")
    before = snapshot(course)
    ended_with, said = interrupted(["regenerate"], tmp_path, sent)
    assert ended_with == code and "Traceback" not in said
    assert snapshot(course) == before


def test_a_full_disk_leaves_the_notebook(course):
    lesson("01_first", "display('x' * 2_000_000)")
    before = snapshot(course)
    done = with_little_disk("regenerate")
    assert done.returncode == 1 and "Cannot write" in done.stderr
    assert snapshot(course) == before


def test_a_read_only_folder_is_noticed_before_the_run(course):
    # Root may write anywhere, unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and (not shutil.which("setpriv") or subprocess.call([*as_a_user, "true"])):
        pytest.skip("no folder is read-only for root here")
    lesson("01_first", "open('ran', 'w')").parent.chmod(0o555)
    before = snapshot(course)
    done = subprocess.run([*as_a_user, *COURSE, "regenerate"], capture_output=True, text=True)
    assert done.returncode == 1 and "Cannot write to the folder" in done.stderr
    assert snapshot(course) == before


def test_regenerate_writes_the_colab_cell_and_the_starters_into_a_project(course):
    address = "git+https://example.org/me/course@v1"
    starter = exercise("task", "solve")
    starter.metadata.starter = "an older starter"
    stub = "from unittest.mock import Mock\nexercises = Mock()"
    lesson("01_first", "1")
    path = lesson("projects/A_task", tagged("colab", f"other_name = {address!r}"), stub, starter)
    assert main(["regenerate", "A"]) == 0
    first, _, last = read_notebook(path).cells
    assert first.source == colab_cell.source(address) and address in first.source
    assert last.metadata.starter == last.source


@pytest.mark.parametrize("path", notebooks_of(ROOT), ids=lambda path: path.stem)
def test_the_stored_notebooks_are_as_regenerate_leaves_them(path):
    notebook = read_notebook(path)
    (cell,) = cells_tagged(notebook, "colab")
    assert cell.source == colab_cell.source(colab_cell.repository_of(notebook))
    for cell in starters.starter_cells(notebook):
        assert cell.metadata.get("starter") == cell.source, f"course regenerate {path.stem}"
