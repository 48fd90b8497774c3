"""Run a lesson once under nbval: its outputs are compared, and then its claims are asserted."""

import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell

from course_cli.files import lessons_of
from course_utils.paths import ROOT

TESTS = ROOT / "tests" / "lessons"
LESSONS = lessons_of(ROOT)

# A solution must work where a learner pastes it: with the lesson's imports and no others.
PASTE_SOLUTIONS = """
from course_utils.exercises import Exercise as _Exercise
for _exercise in [e for e in vars(exercises).values() if isinstance(e, _Exercise)]:
    exec(_exercise.source)
    _verdict = _exercise.judge(globals()[_exercise.model_answer.__name__])
    assert _verdict.state == "right", (_exercise.source, _verdict)
"""


def claims_of(name):
    return (TESTS / name / "claims.py").read_text("utf-8")


def run_with_claims(notebook, name, folder, compare_outputs=True):
    """Run a copy in `folder / "lesson"`, and leave its `results` in `folder / "results.csv"`."""
    keep_results = f"if 'results' in globals(): results.to_csv({str(folder / 'results.csv')!r})"
    notebook.cells += map(new_code_cell, [keep_results, claims_of(name), PASTE_SOLUTIONS])
    copy = folder / "lesson" / f"{name}.ipynb"
    copy.parent.mkdir()
    nbformat.write(notebook, copy)

    options = ["--nbval-current-env", f"--nbval-sanitize-with={TESTS / 'nbval.cfg'}"]
    options += ["--nbval" if compare_outputs else "--nbval-lax", "-xq", "-pno:cacheprovider"]
    return subprocess.run(
        [sys.executable, "-B", "-m", "pytest", *options, copy.name],
        cwd=copy.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
