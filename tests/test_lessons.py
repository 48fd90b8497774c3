"""Run each lesson once under nbval: its outputs are compared, then its claims are asserted."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from course_utils.paths import NOTEBOOKS

TESTS = Path(__file__).parent
LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))

# A solution must work where a learner pastes it: with the lesson's imports and no others.
PASTE_SOLUTIONS = """
from course_utils.exercises import Exercise as _Exercise
for _exercise in [e for e in vars(exercises).values() if isinstance(e, _Exercise)]:
    exec(_exercise.source)
    _verdict = _exercise.judge(globals()[_exercise.model_answer.__name__])
    assert _verdict.state == "right", (_exercise.source, _verdict)
"""


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson(lesson, lesson_seed, tmp_path):
    notebook = nbformat.read(lesson, as_version=4)
    if lesson_seed is not None:
        (parameters,) = (c for c in notebook.cells if "parameters" in c.metadata.get("tags", []))
        parameters.source += f"\nseed = {lesson_seed}"
    claims = (TESTS / "claims" / f"{lesson.stem}.py").read_text("utf-8")
    notebook.cells += [new_code_cell(claims), new_code_cell(PASTE_SOLUTIONS)]
    copy = tmp_path / lesson.name
    nbformat.write(notebook, copy)

    # The stored outputs belong to the default seed, so on other seeds only the claims count.
    mode = "--nbval" if lesson_seed is None else "--nbval-lax"
    options = ["--nbval-current-env", f"--nbval-sanitize-with={TESTS / 'nbval.cfg'}"]
    run = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", mode, *options, "-xq", "-pno:cacheprovider", copy],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    if run.returncode:
        pytest.fail(run.stdout + run.stderr, pytrace=False)
    assert list(tmp_path.iterdir()) == [copy], "the lesson left files beside itself"
