"""Hold every check against right, wrong and untouched answers.

`NN_NAME/answers.py` lists the answers for `course_utils/exercises/NAME.py`: `RIGHT` maps each
exercise to differently written right answers, and `WRONG` to (answer, words of the feedback) pairs.
"""

import ast
import inspect
import runpy

import pytest

from course_cli.files import cells_tagged, read_notebook
from course_utils.exercises import exercises_of
from course_utils.paths import NOTEBOOKS
from support.lessons import LESSONS, TESTS

pytestmark = pytest.mark.usefixtures("seeded")
each_lesson = pytest.mark.parametrize("lesson", [lesson.stem for lesson in LESSONS])


def answers_of(lesson):
    return runpy.run_path(str(TESTS / lesson / "answers.py"))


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
    starters = cells_tagged(read_notebook(NOTEBOOKS / f"{lesson}.ipynb"), "exercise")
    exercises = exercises_of(lesson)
    assert sorted(cell.metadata.exercise for cell in starters) == sorted(exercises)
    assert 2 <= len(starters) <= 5
    for cell in starters:
        name, item = cell.metadata.exercise, exercises[cell.metadata.exercise]
        (function,) = (n for n in ast.parse(cell.source).body if isinstance(n, ast.FunctionDef))
        assert function.name == item.model_answer.__name__
        assert f"exercises.{name}.check({function.name})" in cell.source
        # nbval holds this stored feedback against a fresh run.
        start = "✗ Not yet" if "debugging" in cell.metadata.tags else "○ Not tried"
        assert cell.outputs[-1].text.startswith(start), name


@pytest.mark.parametrize("lesson", LESSONS[:8], ids=lambda path: path.stem)
def test_a_core_lesson_closes_with_a_long_exercise(lesson):
    cell = cells_tagged(read_notebook(lesson), "exercise")[-1]
    item = exercises_of(lesson.stem)[cell.metadata.exercise]
    assert "long" in cell.metadata.tags and len(item.hints) > 1
    assert inspect.isgeneratorfunction(item.examine), "its feedback must come in parts"
