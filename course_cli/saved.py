"""Notebooks as learners save them, read as plain JSON.

nbformat is not used here, because its schema rejects some of what Colab writes.
"""

import hashlib
import json
from pathlib import Path

from course_cli.errors import Failed

LARGEST_MB = 100


def read(path: Path) -> dict:
    if not path.is_file():
        raise Failed(f"{path} is not an ordinary file.")
    if path.stat().st_size > LARGEST_MB * 10**6:
        raise Failed(
            f"{path} is larger than {LARGEST_MB} MB. Clear its outputs, and save it again."
        )
    try:
        return loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Failed(f"{path} is damaged, or is not a notebook: {error}") from error
    except (LookupError, TypeError) as error:
        raise Failed(
            f"{path} is not a notebook: its list of cells is missing or damaged."
        ) from error


def loads(content: bytes) -> dict:
    """Return a notebook in which each cell has a type, metadata, and its source as one text."""
    notebook = json.loads(content)
    notebook["cells"] = [
        {
            **cell,
            "metadata": dict(cell.get("metadata") or {}),
            "source": "".join(cell["source"]),
        }
        for cell in notebook["cells"]
    ]
    if any(cell["cell_type"] not in ("code", "markdown", "raw") for cell in notebook["cells"]):
        raise ValueError("a cell has an unknown type")
    return notebook


def dumps(notebook: dict) -> bytes:
    """Return the notebook in the layout that Jupyter writes."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def code_cells(notebook: dict) -> list[dict]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def without_outputs(cell: dict) -> dict:
    return cell | {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else cell


def with_ids(notebook: dict) -> dict:
    """Give an id to each cell that has none. Ids exist from format 4.5 on."""
    cells = [{"id": f"{n}-{fingerprint(cell)}"} | cell for n, cell in enumerate(notebook["cells"])]
    return notebook | {"cells": cells, "nbformat_minor": max(notebook["nbformat_minor"], 5)}


def fingerprint(cell: dict) -> str:
    """Return a hash of a cell's type and text. Spaces at the end of a line do not count."""
    lines = [line.rstrip() for line in cell["source"].strip().splitlines()]
    text = "\n".join([cell["cell_type"], *lines])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def fingerprints(notebook: dict) -> list[str]:
    """Return what must be equal for two notebooks to have the same sources.

    Empty cells do not count: Jupyter adds one when the last cell is run.
    """
    return [fingerprint(cell) for cell in notebook["cells"] if cell["source"].strip()]
