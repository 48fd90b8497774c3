"""What `course check` takes for an answer, and which statements it runs for one."""

import ast
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_cli import saved
from course_cli.answers import Answer, Lesson, answers_in, lesson_of
from course_cli.files import cells_tagged, lessons_of, notebooks_of
from course_cli.merging import merge
from course_cli.solutions import solved
from course_cli.statements import DEFINITIONS, IMPORTS
from course_utils.paths import ROOT
from support.commands import answer, as_colab_saves, exercise, released

LESSONS = [Lesson(path, saved.read(path)) for path in notebooks_of(ROOT)]
CHECK = "exercises.task.check(solve)"
BUG = "def solve(x):\n    return x + 1"


def found(*sources):
    """Return the state of a small lesson's one answer or, if it must be run, its result for 1."""
    starter = exercise("task", "solve", "return x + 1")
    ours = new_notebook(cells=[new_markdown_cell("# Title"), new_code_cell("import math"), starter])
    cells = [new_code_cell(source) if isinstance(source, str) else source for source in sources]
    item = answers_in({"cells": cells}, Lesson(Path("20_small.ipynb"), ours))["task"]
    if not isinstance(item, Answer):
        return item.state
    namespace = {}
    exec("\n".join(map(ast.unparse, item.code)), namespace)
    return eval(item.functions[0], namespace)(1)


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ([f"{BUG}  # a comment\n{CHECK}\nexercises.task.hint()"], "not tried"),
        (["def solve(y):\n    'To do.'\n    pass"], "not tried"),
        ([exercise("task", "solve", "return x + 2  # an earlier wording")], "not tried"),
        ([BUG, "exercises.task.check(exercises.task.model_answer)"], "not tried"),
        (["print('✓ Right.')"], "not tried"),
        (["def solve(x):\n    return (x"], "error"),
        (["def solve(x, x):\n    return x"], "error"),
        (["def broken(", "!pip list\n%matplotlib inline\ndef solve(x): return 5"], 5),
        ([BUG, CHECK, "def solve(x): return 5"], 5),
        ([BUG, CHECK, "def mine(x): return 5", "exercises.task.check(mine)"], 5),
        (["exercises.task.check(lambda x: math.floor(5.5))"], 5),
        (["def solve(x): return 5", CHECK, "solve = 'used for something else'"], 5),
        (["def solve(x): return later(x)", CHECK, "def later(x): return 5"], 5),
        (["n = 1 / 0", "n = 4", "n += 1", "def solve(x): return n", CHECK, "n = 6"], 5),
        (["x = 1 / 0", "y = [1 / 0 for n in [1]]", "def solve(x): y = 5; return y"], 5),
        (["d = {}", "for k in [1]: d[k] = 5", "def solve(x): return d[x]"], 5),
        (["a = []", "a.append(5)", "def solve(x): return a[0]"], 5),
        (["a = []", "def fill(): a.append(5)", "fill()", "def solve(x): return a[0]"], 5),
        (["def start():\n    global n\n    n = 5", "start()", "def solve(x): return n"], 5),
        (["from operator import *", "class A:\n    n = add(2, 3)", "solve = lambda x: A.n"], 5),
        (["def twice(f): return lambda x: f(f(x)) + 2", f"@twice\n{BUG}"], 5),
        (["math.floor(1 / 0)", "def solve(x): return math.floor(5.5)\nsolve(1 / 0)"], 5),
    ],
)
def test_the_answer_is_found_with_what_it_needs_and_nothing_else(cells, outcome):
    assert found(*cells) == outcome


@pytest.mark.parametrize("name", [path.stem for path in lessons_of(ROOT)[:12]])
def test_an_untouched_lesson_of_the_first_release_is_known_and_not_tried(name):
    notebook = saved.loads(as_colab_saves(released(name), "dropped"))
    lesson = lesson_of(notebook, Path("Copy of 03_input_pipelines.ipynb"), LESSONS)
    assert lesson.path.stem == name
    assert {verdict.state for verdict in answers_in(notebook, lesson).values()} == {"not tried"}


def test_the_audit_is_tried_once_any_of_its_functions_changes_and_an_update_keeps_it():
    (audit,) = (lesson for lesson in LESSONS if lesson.path.stem == "B_audit")
    mine, fixed = saved.read(audit.path), "def evaluate(*arguments):\n    return 'mine'"
    original = {cell["id"]: "an earlier text" for cell in mine["cells"]}
    merged, _ = merge(answer(mine, "evaluate", fixed), original, audit)
    (item,) = answers_in(merged, audit).values()
    assert len(item.functions) == 6 and fixed in map(ast.unparse, item.code)


@pytest.mark.parametrize("lesson", LESSONS[: len(lessons_of(ROOT))], ids=lambda one: one.path.stem)
def test_our_solutions_need_none_of_the_lessons_training(lesson):
    notebook = saved.read(lesson.path)
    cells = cells_tagged(notebook, "exercise")
    for cell in cells:
        cell["source"] = solved(cell, lesson.path.stem)
    answers = answers_in(notebook, lesson)
    assert list(answers) == [cell["metadata"]["exercise"] for cell in cells]
    for item in answers.values():
        others = [s for s in item.code if not isinstance(s, DEFINITIONS + IMPORTS)]
        assert not [ast.unparse(s) for s in others if "(" in ast.unparse(s)]
