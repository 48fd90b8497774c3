"""Hold every check against right, wrong and untouched answers.

`NN_NAME/answers.py` lists the answers for `course_utils/exercises/NAME.py`: `RIGHT` maps each
exercise to differently written right answers, and `WRONG` to (answer, words of the feedback) pairs.
"""

import ast
import importlib
import pkgutil
import runpy

import pytest

import course_utils.exercises
from course_cli.files import cells_tagged, read_notebook
from course_utils.exercises import Exercise, exercise, expect
from course_utils.paths import NOTEBOOKS
from support.lessons import TESTS

pytestmark = pytest.mark.usefixtures("seeded")
MODULES = [module.name for module in pkgutil.iter_modules(course_utils.exercises.__path__)]
each_lesson = pytest.mark.parametrize("lesson", MODULES)


def answers_of(lesson):
    (path,) = TESTS.glob(f"??_{lesson}/answers.py")
    return runpy.run_path(str(path))


def exercises_of(lesson):
    module = importlib.import_module(f"course_utils.exercises.{lesson}")
    return {name: value for name, value in vars(module).items() if isinstance(value, Exercise)}


@each_lesson
def test_right_answers_pass(lesson):
    others = answers_of(lesson)["RIGHT"]
    for name, item in exercises_of(lesson).items():
        assert others[name]
        for answer in [item.model_answer, *others[name]]:
            verdict = item.judge(answer)
            assert verdict.state == "right", (name, answer, verdict)


@each_lesson
def test_wrong_answers_are_told_their_mistake(lesson):
    mistakes = answers_of(lesson)["WRONG"]
    for name, item in exercises_of(lesson).items():
        assert len(mistakes[name]) >= 2
        for answer, words in mistakes[name]:
            verdict = item.judge(answer)
            assert verdict.state == "wrong" and words in verdict.message, (name, words, verdict)


@each_lesson
def test_the_lesson_stores_each_starter_as_not_tried_or_as_a_bug_to_find(lesson):
    (path,) = NOTEBOOKS.glob(f"??_{lesson}.ipynb")
    starters = cells_tagged(read_notebook(path), "exercise")
    exercises = exercises_of(lesson)
    assert 2 <= len(starters) == len(exercises) <= 4
    for (name, item), cell in zip(exercises.items(), starters, strict=True):
        (function,) = (n for n in ast.parse(cell.source).body if isinstance(n, ast.FunctionDef))
        assert function.name == item.model_answer.__name__
        assert f"exercises.{name}.check({function.name})" in cell.source
        # nbval holds this stored feedback against a fresh run.
        start = "✗ Not yet" if "debugging" in cell.metadata.tags else "○ Not tried"
        assert cell.outputs[-1].text.startswith(start), name


def double(number):
    return 2 * number


@exercise(double, hint="Multiply.")
def doubling(answer):
    expect(answer(3) + 0 == 6, "Twice 3 is 6.")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda number: None, "Not tried"),
        (lambda number: ..., "Not tried"),
        (lambda number: 1 / 0, "Your function stopped with an error. ZeroDivisionError"),
        (lambda: 6, "Your function stopped with an error. TypeError"),
        (lambda number: "6", "could not use what your function returned"),
        (6, "Pass the function itself: check(double)"),
        (lambda number: 5, "Twice 3 is 6."),
        (lambda number: number + number, "Right"),
    ],
)
def test_a_check_reports_and_never_raises(answer, words, capsys):
    doubling.check(answer)
    assert words in capsys.readouterr().out


def test_hint_and_solution_are_one_call_away(monkeypatch):
    shown = []
    monkeypatch.setattr(course_utils.exercises, "display", lambda text: shown.append(text.data))
    doubling.hint()
    doubling.solution()
    assert "Multiply." in shown[0] and "return 2 * number" in shown[1]
