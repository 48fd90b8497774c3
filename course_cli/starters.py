"""The exercises of one of the course's notebooks, and their code before anyone answers.

A starter cell stores its own source in its metadata. An answer that is typed into the course's
notebook, and saved by Jupyter, therefore does not become the starter.
"""

import ast
from collections.abc import Iterable

from course_cli import saved, statements
from course_cli.files import cells_tagged


def check_arguments(statement: ast.stmt, exercise: str) -> list[ast.expr] | None:
    """Return the arguments, if the statement is a call such as `exercises.NAME.check(f)`."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(_, name), "check"), arguments)):
            return arguments if name == exercise else None
    return None


def exercises_in(notebook: dict) -> dict[str, list[str]]:
    """Return each exercise's name, with the names of the functions that its check is given."""
    exercises = {}
    for cell in cells_tagged(notebook, "exercise"):
        name = cell["metadata"].get("exercise")
        for statement in statements.parse(stored_starter(cell)).body:
            if arguments := check_arguments(statement, name):
                exercises[name] = [ast.unparse(argument) for argument in arguments]
    return exercises


def starter_cells(notebook: dict) -> list[dict]:
    """Return the cells that a learner is meant to edit."""
    functions = [name for names in exercises_in(notebook).values() for name in names]
    return [
        cell
        for cell in saved.code_cells(notebook)
        if cell in cells_tagged(notebook, "exercise")
        or any(f"\ndef {name}(" in f"\n{stored_starter(cell)}" for name in functions)
    ]


def stored_starter(cell: dict) -> str:
    return str(cell["metadata"].get("starter", cell["source"]))


def store_starters(notebook: dict) -> None:
    for cell in notebook["cells"]:
        cell["metadata"].pop("starter", None)
    for cell in starter_cells(notebook):
        cell["metadata"]["starter"] = cell["source"]


def remove_answers(notebook: dict) -> int:
    """Put the starter back in each cell that holds an answer. Return how many there were."""
    count = 0
    for index, cell in enumerate(notebook["cells"]):
        if cell["source"] != stored_starter(cell):
            notebook["cells"][index] = saved.without_outputs(
                cell | {"source": stored_starter(cell)}
            )
            count += 1
    return count


def is_empty(statement: ast.stmt) -> bool:
    """Say whether a statement defines a function that does nothing."""
    return isinstance(statement, ast.FunctionDef) and all(
        ast.unparse(line) in ("pass", "return", "return None", "return ...")
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in statement.body
    )


def code_of(body: Iterable[ast.stmt]) -> list[str]:
    """Return the statements as texts in which comments and layout make no difference."""
    return [ast.unparse(statement) for statement in body]
