"""Find and read the lessons."""

from __future__ import annotations

import difflib
import runpy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from course_cli.errors import Failed, Refused

# nbformat and course_utils each take a second or more to import, and `course update` needs neither.
if TYPE_CHECKING:
    from nbformat import NotebookNode

HELPER = Path(__file__).resolve().parent.with_name("course_utils")
INSTALLED_COURSE: Path = runpy.run_path(str(HELPER / "paths.py"))["ROOT"]
# In a learner's copy: each file as the course gave it, and the files that an update replaced.
ORIGINALS = ".originals"
EARLIER_VERSIONS = "earlier-versions"


def lessons_of(course: Path) -> list[Path]:
    return sorted(course.glob("notebooks/[0-9][0-9]_*.ipynb"))


def projects_of(course: Path) -> list[Path]:
    return sorted(course.glob("notebooks/projects/[!.]*.ipynb"))


def notebooks_of(course: Path) -> list[Path]:
    return [*lessons_of(course), *projects_of(course)]


def is_project(notebook: Path) -> bool:
    return notebook.absolute().match("notebooks/projects/*")


def place_of(notebook: Path) -> Path:
    """Return where a notebook belongs in a course's folder."""
    return Path("notebooks/projects" if is_project(notebook) else "notebooks", notebook.name)


def pages_of(course: Path) -> list[Path]:
    """Return the files that lessons link to, which go wherever the lessons go."""
    pages = [course / "README.md", course / "data" / "README.md", *visible_files(course / "docs")]
    return [page for page in pages if page.is_file()]


def visible_files(folder: Path) -> list[Path]:
    """Return the files below `folder`, without hidden ones such as Jupyter's checkpoints."""
    return sorted(
        path
        for path in folder.rglob("*")
        if not (path.is_dir() or any(part[0] == "." for part in path.relative_to(folder).parts))
    )


def find_course(given: Path | None) -> Path:
    """Return the folder that holds `notebooks/`: the given one, ours, or the installed one."""
    for folder in [given] if given else [Path.cwd(), Path.cwd().parent, INSTALLED_COURSE]:
        if lessons_of(folder):
            return folder.resolve()
    raise Refused(f"There are no lessons in {folder / 'notebooks'}.")


def find_lesson(name: str, course: Path) -> Path:
    """Return the notebook at the path `name`, or the one with that number, letter or name."""
    if Path(name).is_file():
        return Path(name)
    known: dict[str, Path] = {}
    for path in notebooks_of(course):
        number, _, title = path.stem.partition("_")
        known |= dict.fromkeys(
            [path.name, path.stem, title, number, number.lstrip("0") or "0"], path
        )
    if name not in known:
        stems = [path.stem for path in notebooks_of(course)]
        raise Refused(f"There is no lesson or file {name!r}. {suggestion(name, stems)}")
    return known[name]


def chosen_notebooks(names: Sequence[str], course: Path) -> list[Path]:
    """Return the notebooks that a command line names, each once. No name means all of them."""
    found = [find_lesson(name, course) for name in names]
    return list({path.resolve(): path for path in found}.values()) or notebooks_of(course)


def suggestion(name: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if nearest := difflib.get_close_matches(name, choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"The choices are: {', '.join(choices) or 'none'}."


def read_notebook(path: Path) -> NotebookNode:
    import nbformat

    try:
        notebook = nbformat.reads(path.read_text("utf-8"), as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise Failed(f"{path} is not a notebook: {str(error).splitlines()[0]}") from error
    return notebook


def cells_tagged(notebook: dict, tag: str) -> list:
    return [cell for cell in notebook["cells"] if tag in cell["metadata"].get("tags", [])]


def notebook_bytes(notebook: NotebookNode) -> bytes:
    import nbformat

    return (nbformat.writes(notebook) + "\n").encode()
