"""Put a learner's answers and added cells into a newer version of their notebook.

Whole cells are merged. A merge by lines would leave conflict markers in an answer whenever its
starter was reworded, and would need the original, which an older copy does not have.
"""

import ast
from collections import defaultdict

from course_cli import answers, files, saved, starters, statements
from course_cli.answers import Answer, Lesson


def merge(mine: dict, original: dict[str, str], new: Lesson) -> tuple[dict, int]:
    """Return the merged notebook, and the number of edited cells that it does not hold.

    `original` has the fingerprint of each cell that the learner was given, by the cell's id.
    """
    cells = {cell["id"]: cell for cell in new.notebook["cells"]}
    current = {key: saved.fingerprint(cell) for key, cell in cells.items()}
    editable = {cell["id"] for cell in starters.starter_cells(new.notebook)}
    if files.is_project(new.path):
        editable |= {cell["id"] for cell in saved.code_cells(new.notebook)}
    given = {*original.values(), *current.values()}
    written = [cell for cell in mine["cells"] if cell["source"].strip()]

    before: dict[str, list[dict]] = defaultdict(list)
    after: dict[str, list[dict]] = defaultdict(list)
    added: list[dict] = []
    previous, left_out = "", 0
    for cell, key in zip(written, _identify(written, original, current, new), strict=True):
        edited = not key or saved.fingerprint(cell) not in given
        if key in cells:
            # Cells that were added just above an answer stay with it.
            (before[key] if key in editable else after[previous]).extend(added)
            added, previous = [], key
            if edited and (key in editable or original.get(key) == current[key]):
                cells[key] = _carried(cell) | {"id": key, "metadata": cells[key]["metadata"]}
            elif edited:
                left_out += 1
        elif edited:  # added by the learner, or edited by them and removed from the course
            added.append(_carried(cell))
    after[previous] += added

    def assemble() -> list[dict]:
        return after[""] + [c for key in cells for c in [*before[key], cells[key], *after[key]]]

    for key, cell in _missing_definitions(mine, assemble(), new).items():
        before[key].insert(0, cell)
    return saved.with_ids(new.notebook | {"cells": assemble()}), left_out


def _identify(
    cells: list[dict], original: dict[str, str], current: dict[str, str], new: Lesson
) -> list[str]:
    """Return the id that each cell has in the course, or an empty text for an added cell.

    Colab may move a cell's id into its metadata, or drop both. Then the cell's text decides.
    """
    known = [*current.items(), *original.items()]
    functions = [(e, [f]) for e, names in new.exercises.items() for f in names]

    def by_id(cell: dict) -> list[str]:
        return [key for key, _ in known if key in (cell.get("id"), cell["metadata"].get("id"))]

    def by_text(cell: dict) -> list[str]:
        fingerprint = saved.fingerprint(cell)
        return [key for key, other in known if other == fingerprint]

    def by_exercise(cell: dict) -> list[str]:
        about = [item for item in functions if answers.is_about(cell, *item)]
        ours = starters.starter_cells(new.notebook) if about and cell["cell_type"] == "code" else []
        return [c["id"] for c in ours if any(answers.is_about(c, *item) for item in about)]

    def by_tag(cell: dict) -> list[str]:
        is_tagged = "parameters" in cell["metadata"].get("tags", [])
        return [c["id"] for c in files.cells_tagged(new.notebook, "parameters") if is_tagged]

    keys = [""] * len(cells)
    for candidates in (by_id, by_text, by_exercise, by_tag):
        for index, cell in enumerate(cells):
            if keys[index] not in current:  # the course may also have changed a cell's id
                free = (key for key in candidates(cell) if key not in keys)
                keys[index] = next(
                    (k for k in free if k in current or not keys[index]), keys[index]
                )
    return keys


def _carried(cell: dict) -> dict:
    """Return a cell's text alone: its outputs and metadata may be Colab's, or out of date."""
    kept = {key: cell[key] for key in ("cell_type", "source", "attachments") if key in cell}
    return saved.without_outputs(kept | {"metadata": {}})


def _missing_definitions(mine: dict, merged: list[dict], new: Lesson) -> dict[str, dict]:
    """Return, by exercise cell, the lines that its answer uses and that `merged` no longer has."""
    defined = statements.defined_in(statements.of_cells(saved.code_cells({"cells": merged})))
    homes = {
        c["metadata"].get("exercise"): c["id"] for c in files.cells_tagged(new.notebook, "exercise")
    }
    missing = {}
    for name, answer in answers.answers_in(mine, new).items():
        if isinstance(answer, Answer):
            lost = [ast.unparse(s) for s in answer.code if statements.bound_by(s) - defined]
            if lost:
                lines = ["# Your answer below uses these lines of the earlier version.", *lost]
                missing[homes[name]] = _carried({"cell_type": "code", "source": "\n".join(lines)})
    return missing
