"""Run a lesson once under nbval: its outputs are compared, and then its claims are asserted."""

import json
import os
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell

from course_cli.files import cells_tagged, lessons_of
from course_utils.paths import ROOT

TESTS = ROOT / "tests" / "lessons"
LESSONS = lessons_of(ROOT)

KEEP_SCORES = """
import json as _json, pathlib as _pathlib
_tables = {{k: v for k, v in globals().items() if k in ("results", "text_results")}}
for _table in _tables.values():
    assert _table.index[0] == "baseline" and list(_table) == ["score", "low", "high"]
_scores = {{name: table["score"].to_dict() for name, table in _tables.items()}}
_ = _pathlib.Path({path!r}).write_text(_json.dumps(_scores))
"""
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


def set_parameters(notebook, **values):
    (parameters,) = cells_tagged(notebook, "parameters")
    parameters.source += "".join(f"\n{name} = {value!r}" for name, value in values.items())
    return notebook


def run_nbval(notebook, name, folder, compare_outputs):
    """Run a copy of `notebook`, alone in `folder / "lesson"`."""
    copy = folder / "lesson" / f"{name}.ipynb"
    copy.parent.mkdir(parents=True)
    nbformat.write(notebook, copy)
    options = ["--nbval-current-env", f"--nbval-sanitize-with={TESTS / 'nbval.cfg'}", "-xq"]
    options += ["--nbval" if compare_outputs else "--nbval-lax"]
    options += ["-pno:cacheprovider", "-psupport.plugin"]
    as_a_learner = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    return subprocess.run(
        [sys.executable, "-B", "-m", "pytest", *options, copy.name],
        cwd=copy.parent,
        env=as_a_learner | {"PYTHONPATH": str(TESTS.parent)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run_with_claims(notebook, name, folder, compare_outputs=True, solutions=True):
    """Return the finished run, and the scores in the lesson's tables of results, by table."""
    scores = folder / "scores.json"
    checks = [KEEP_SCORES.format(path=str(scores)), claims_of(name)]
    notebook.cells += map(new_code_cell, checks + [PASTE_SOLUTIONS] * solutions)
    run = run_nbval(notebook, name, folder, compare_outputs)
    return run, json.loads(scores.read_text()) if scores.exists() else {}
