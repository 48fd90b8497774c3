"""`make test-mistakes`: plant a real mistake in each lesson, and see its claims catch it."""

import tomllib

import pytest

from course_cli.files import read_notebook
from support.lessons import LESSONS, TESTS, run_with_claims


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_claims_catch_a_mistake(lesson, tmp_path):
    mistake = tomllib.loads((TESTS / lesson.stem / "mistake.toml").read_text("utf-8"))
    right, wrong = mistake["right"], mistake["wrong"]
    notebook = read_notebook(lesson)
    (cell,) = (c for c in notebook.cells if c.cell_type == "code" and right in c.source)
    cell.source = cell.source.replace(right, wrong)
    # Outputs are not compared, since they would differ for a harmless edit too.
    run = run_with_claims(notebook, lesson.stem, tmp_path, compare_outputs=False)
    assert run.returncode and "AssertionError" in run.stdout, run.stdout
