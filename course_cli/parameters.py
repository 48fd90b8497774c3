"""Check `-p NAME VALUE` against a lesson's parameters cell. The default decides the type."""

import ast
import json
import math
from collections.abc import Sequence

from nbformat import NotebookNode

from course_cli.errors import Refused
from course_cli.files import cells_tagged, suggestion

KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list, in JSON or Python",
    dict: "a dictionary, in JSON or Python",
}


def checked_parameters(notebook: NotebookNode, pairs: Sequence[Sequence[str]]) -> dict[str, object]:
    """Return the values for papermill, or refuse the first name or value that does not fit."""
    values: dict[str, object] = {}
    defaults = _defaults(notebook) if pairs else {}
    for name, text in pairs:
        if name not in defaults:
            raise Refused(f"The lesson has no parameter {name!r}. {suggestion(name, defaults)}")
        if name in values:
            raise Refused(f"The parameter {name!r} is given twice.")
        kind = type(defaults[name])
        if kind not in KINDS:
            raise Refused(f"{name!r} cannot be set, because its default is a {kind.__name__}.")
        try:
            values[name] = _convert(text, kind)
        except (KeyError, ValueError, SyntaxError, TypeError):
            raise Refused(f"The parameter {name!r} must be {KINDS[kind]}, not {text!r}.") from None
    return values


def _defaults(notebook: NotebookNode) -> dict[str, object]:
    # papermill's own reader loses a parameter whose line holds a second "=".
    source = "\n".join(cell.source for cell in cells_tagged(notebook, "parameters"))
    defaults = {}
    try:
        for statement in ast.parse(source).body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    defaults[name] = ast.literal_eval(value) if value else None
    except (SyntaxError, ValueError) as error:
        raise Refused("The parameters cell must hold only lines such as `seed = 0`.") from error
    return defaults


def _convert(text: str, kind: type) -> object:
    if kind is bool:
        return {"true": True, "false": False}[text.lower()]
    value = _literal(text) if kind in (list, dict) else kind(text)
    if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(text)
    return value


def _literal(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return ast.literal_eval(text)
