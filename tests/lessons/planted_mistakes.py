"""`make test-mistakes`: plant a real mistake in each lesson, and see the right claim catch it.

`mistake.toml` gives the text to replace (`right`), its replacement (`wrong`), and a part of the
first line of the claim that must fail (`caught_by`).
"""

import re
import tomllib

import pytest

from course_cli.files import read_notebook
from support.lessons import LESSONS, TESTS, claims_of, run_with_claims


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_claims_catch_a_mistake(lesson, tmp_path):
    mistake = tomllib.loads((TESTS / lesson.stem / "mistake.toml").read_text("utf-8"))
    assert claims_of(lesson.stem).count(mistake["caught_by"]) == 1
    notebook = read_notebook(lesson)
    (cell,) = (c for c in notebook.cells if c.cell_type == "code" and mistake["right"] in c.source)
    cell.source = cell.source.replace(mistake["right"], mistake["wrong"])
    # Outputs are not compared, since they would differ for a harmless edit too.
    run, _ = run_with_claims(notebook, lesson.stem, tmp_path, compare_outputs=False)
    said = re.sub(r"\x1b\[[\d;]*m", "", run.stdout)
    failed_lines = re.findall(r"(?m)^-+> +\d+ (.*)", said)  # IPython's arrows in the traceback
    assert "AssertionError" in said and mistake["caught_by"] in failed_lines[0], said
