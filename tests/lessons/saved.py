"""`make test-saved`: lessons that a learner saved from an earlier release run on today's helper.

Each runs unchanged, and then that release's solutions must pass today's checks.
"""

import ast
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from course_utils.paths import ROOT
from support.commands import FIRST_RELEASE
from support.lessons import run_nbval
from support.repository import run

FILES = run("git", "ls-tree", "--name-only", FIRST_RELEASE, "notebooks/", cwd=ROOT).split()
# Lesson 10's own helper functions have changed: the changelog says what to do.
SAVED = [Path(name) for name in FILES if not name.startswith("notebooks/10_")]


def released(path):
    return run("git", "show", f"{FIRST_RELEASE}:{path}", cwd=ROOT)


def solutions_of(lesson):
    """Yield code that defines each solution, and asserts that its check accepts it."""
    module = ast.parse(released(f"course_utils/exercises/{lesson.stem[3:]}.py"))
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    for name, node in functions.items():
        for call in node.decorator_list:
            if isinstance(call, ast.Call) and ast.unparse(call.func) == "exercise":
                solution = functions[call.args[0].id]
                judge = f"verdict = exercises.{name}.judge({solution.name})"
                yield f"{ast.unparse(solution)}\n{judge}\nassert verdict.state == 'right', verdict"


@pytest.mark.parametrize("lesson", SAVED, ids=lambda path: path.stem)
def test_a_saved_lesson_runs_and_its_answers_are_still_right(lesson, tmp_path):
    notebook, solutions = nbformat.reads(released(lesson), 4), list(solutions_of(lesson))
    assert len(solutions) >= 2
    notebook.cells += map(new_code_cell, solutions)
    done = run_nbval(notebook, lesson.stem, tmp_path, compare_outputs=False)
    assert not done.returncode, done.stdout
