"""Find which lesson a saved notebook is, and the code of each answer in it. Nothing is run."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_cli import files, first_release, saved, starters, statements
from course_cli.errors import Failed


@dataclass(frozen=True)
class Verdict:
    state: str  # right, wrong, not tried or error
    message: str = ""


@dataclass(frozen=True)
class Answer:
    """What to run: first `code`, and then the check on the expressions in `functions`."""

    code: list[ast.stmt]
    functions: list[str]


@dataclass
class Lesson:
    """One of the course's own lessons or projects."""

    path: Path
    notebook: dict

    @cached_property
    def exercises(self) -> dict[str, list[str]]:
        return starters.exercises_in(self.notebook)

    @cached_property
    def imports(self) -> list[ast.stmt]:
        body = statements.of_cells(saved.code_cells(self.notebook))
        return [statement for statement in body if isinstance(statement, statements.IMPORTS)]

    @cached_property
    def starters(self) -> list[str]:
        current = map(starters.stored_starter, starters.starter_cells(self.notebook))
        return [*current, *first_release.starters(self.path.stem)]

    @cached_property
    def marks(self) -> list[str]:
        """Return pieces of text that a copy of this notebook has, whatever its file's name."""
        title = self.notebook["cells"][0]["source"].partition("\n")[0]
        module = f"import {self.path.stem.partition('_')[2]} as exercises"
        return [title, module, *(m for item in self.exercises.items() for m in _marks(*item))]


def lesson_of(notebook: dict, path: Path, lessons: Sequence[Lesson]) -> Lesson:
    """Return the lesson that `notebook` is a copy of. The file's name counts as one mark."""
    text = "\n".join(cell["source"] for cell in notebook["cells"])

    def evidence(lesson: Lesson) -> int:
        return sum(mark in text for mark in lesson.marks) + (lesson.path.stem in path.stem)

    if evidence(best := max(lessons, key=evidence)) < 2:
        raise Failed(f"{path} is not one of the course's lessons or projects.")
    return best


def answers_in(notebook: dict, lesson: Lesson) -> dict[str, Answer | Verdict]:
    """Return each exercise's answer, or its verdict where that is known without running it."""
    cells = saved.code_cells(notebook)
    body = [*lesson.imports, *statements.of_cells(cells)]
    # The notebook may be older than the course, and then its starters are older too.
    stored = [str(cell["metadata"].get("starter", "")) for cell in cells]
    known = [s for text in [*lesson.starters, *stored] for s in statements.parse(text).body]
    found = {}
    for name, functions in lesson.exercises.items():
        # A project also checks examples and experiments. Only the named functions are handed in.
        calls = [] if files.is_project(lesson.path) else _checked(name, len(functions), body)
        found[name] = answer = _answer(functions, calls, body, known)
        if isinstance(answer, Verdict):
            found[name] = _syntax_error(cells, name, functions) or answer
    return found


def is_about(cell: dict, exercise: str, functions: Sequence[str]) -> bool:
    """Say whether a cell checks an exercise, or defines one of its functions."""
    named = cell["metadata"].get("exercise") == exercise
    return named or any(mark in cell["source"] for mark in _marks(exercise, functions))


def _marks(exercise: str, functions: Sequence[str]) -> list[str]:
    return [f"exercises.{exercise}.check(", *(f"def {function}(" for function in functions)]


def _syntax_error(cells: list[dict], exercise: str, functions: list[str]) -> Verdict | None:
    for cell in cells:
        if is_about(cell, exercise, functions):
            try:
                statements.parse_or_raise(cell["source"])
            except SyntaxError as error:
                return Verdict("error", f"The answer's cell has a syntax error: {error.msg}.")
    return None


def _checked(exercise: str, count: int, body: list[ast.stmt]) -> list[tuple[int, list[str]]]:
    """Return the place and the arguments of each call of an exercise's check, last first."""
    defined = statements.defined_in(body)
    calls = []
    for index, statement in enumerate(body):
        arguments = starters.check_arguments(statement, exercise) or []
        if len(arguments) == count and all(
            isinstance(a, ast.Lambda) or ast.unparse(a) in defined for a in arguments
        ):
            calls.append((index, [ast.unparse(argument) for argument in arguments]))
    return calls[::-1]


def _answer(
    functions: list[str],
    calls: list[tuple[int, list[str]]],
    body: list[ast.stmt],
    known: list[ast.stmt],
) -> Answer | Verdict:
    """Take what one of the check calls was given or, failing that, the last definition."""
    defined, candidates = statements.defined_in(body), list(calls)
    if defined.issuperset(functions):
        candidates.append((len(body), functions))
    if not candidates:
        missing = ", ".join(name for name in functions if name not in defined)
        return Verdict("not tried", f"The notebook does not define {missing}.")
    for end, given in candidates:
        names = {name for text in given for name in statements.used_by(ast.parse(text))}
        answer = Answer(statements.needed_for(names, body, end), given)
        if not _is_untouched(answer, known):
            return answer
    return Verdict("not tried")


def _is_untouched(answer: Answer, known: list[ast.stmt]) -> bool:
    """Say whether the answer's functions, and all else that the starters define, are starters."""
    names = statements.defined_in(known) | set(answer.functions)
    own = [s for s in answer.code if statements.bound_by(s) & names]
    code = starters.code_of(known)
    return all(function.isidentifier() for function in answer.functions) and all(
        starters.is_empty(statement) or ast.unparse(statement) in code for statement in own
    )
