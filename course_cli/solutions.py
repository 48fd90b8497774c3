"""A lesson with our solution in place of each starter, run from top to bottom."""

import ast
from pathlib import Path

import nbformat

import course_utils
from course_cli import saved, statements
from course_cli.contents import without_answers
from course_cli.errors import Failed
from course_cli.files import cells_tagged, notebook_bytes
from course_cli.running import execute, passes_its_check
from course_utils.exercises import Exercise, exercises_of


def with_solutions(lesson: Path) -> dict:
    notebook = without_answers(lesson)
    for cell in cells_tagged(notebook, "exercise"):
        cell["source"] = solved(cell, lesson.stem)
    done = execute(nbformat.reads(saved.dumps(notebook).decode(), 4), lesson.stem)
    for cell in cells_tagged(done, "exercise"):
        if not passes_its_check(cell):
            feedback = "".join(output.get("text", "") for output in cell.outputs)
            raise Failed(f"{lesson.stem}: a solution fails its check.\n{cell.source}\n{feedback}")
    return saved.loads(notebook_bytes(done))


def solved(cell: dict, lesson: str) -> str:
    """Return the source of an exercise's cell, with the solution in place of the starter."""
    course_utils.setup(0)  # the exercises import TensorFlow, and this keeps it quiet
    source, name = cell["source"], cell["metadata"].get("exercise")
    try:
        exercise = exercises_of(lesson).get(name)
    except ModuleNotFoundError:
        exercise = None
    functions = {s.name: s for s in statements.parse(source).body if isinstance(s, ast.FunctionDef)}
    if not (isinstance(exercise, Exercise) and exercise.function_names[0] in functions):
        problem = "this cell needs an exercise's name in its metadata, and that exercise's starter"
        raise Failed(f"{lesson}: {problem}. The name is {name!r}.\n{source}")
    starter, lines = functions[exercise.function_names[0]], source.strip().split("\n")
    first = min([starter.lineno, *(line.lineno for line in starter.decorator_list)]) - 1
    last = starter.end_lineno or len(lines)
    while last < len(lines) and lines[last].startswith(" "):  # comments that end the body
        last += 1
    return "\n".join([*lines[:first], exercise.source.rstrip(), *lines[last:]])
