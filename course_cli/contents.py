"""What a learner's copy of the course holds: notebooks, pages, and a README of its own."""

import os
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from course_cli import files, saved, starters

RELATIVE_LINK = re.compile(r"(?<![!\w])\[([^\[\]\n]+)\]\(([^):#\s]+\.(?:ipynb|md))(#[^)\s]*)?\)")
README = """\
# Hands-on TensorFlow

This folder is your own copy of the course. Edit any notebook, and add cells wherever you like.

{notebooks}

| To | Run in this folder | Or, in a clone of the course |
| --- | --- | --- |
| Open JupyterLab | `course lab .` | `make lab` |
| See which exercises you have solved | `course check .` | `make check` |
| Get newer lessons, and keep your answers | `course update .` | `git pull`, then `make update` |

The `course` command is installed with the course. On Colab, upload one notebook and run it.
[Your copy of the course](docs/your-copy.md) explains the commands.
"""
SOLUTIONS = """\
# Hands-on TensorFlow: solutions

These are the lessons with a solution in every exercise, and with the outputs of one run.

{notebooks}
"""


def of_copy(course: Path) -> dict[Path, bytes]:
    """Return the content of each file of a whole copy, by its place in the copy."""
    notebooks = {files.place_of(path): without_answers(path) for path in files.notebooks_of(course)}
    return with_pages(notebooks, course)


def without_answers(path: Path) -> dict:
    notebook = saved.read(path)
    if count := starters.remove_answers(notebook):
        print(
            f"{path}: {count} of its exercise cells hold an answer, so their starters were used. "
            f"If you edited a starter on purpose, first run: course regenerate {path.stem}",
            file=sys.stderr,
        )
    return notebook


def with_pages(
    notebooks: Mapping[Path, dict], course: Path, readme: str = README
) -> dict[Path, bytes]:
    """Add the pages and the README. A link to a file that is not among these becomes plain text."""
    pages = {page.relative_to(course): page.read_bytes() for page in files.pages_of(course)}
    # This replaces the repository's README.
    pages[Path("README.md")] = readme.format(notebooks=_list_of(notebooks)).encode()
    places = {*notebooks, *pages}
    contents = {}
    for place, notebook in notebooks.items():
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = _without_dead_links(cell["source"], place, places)
        contents[place] = saved.dumps(notebook)
    for place, content in pages.items():
        if place.suffix == ".md":
            content = _without_dead_links(content.decode(), place, places).encode()
        contents[place] = content
    return contents


def _list_of(notebooks: Mapping[Path, dict]) -> str:
    places = sorted(notebooks)
    lines = [
        f"- [{_title(notebooks[p]['cells']) or p.stem}]({quote(p.as_posix())})" for p in places
    ]
    return "\n".join(lines)


def _title(cells: Sequence[dict]) -> str:
    heading = (
        cells and cells[0]["cell_type"] == "markdown" and re.match(r"# (.+)", cells[0]["source"])
    )
    return heading[1] if heading else ""


def _without_dead_links(text: str, place: Path, places: Collection[Path]) -> str:
    def keep_or_unlink(link: re.Match) -> str:
        target = Path(os.path.normpath(place.parent / unquote(link[2])))
        # A section of the repository's README is not in the copy's README.
        is_there = target in places and not (target == Path("README.md") and link[3])
        return link[0] if is_there else link[1]

    return RELATIVE_LINK.sub(keep_or_unlink, text)
