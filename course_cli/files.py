"""Find and read the lessons, and write files so that an interruption loses nothing."""

import difflib
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_cli.errors import Failed, Refused
from course_utils import paths


def lessons_of(course: Path) -> list[Path]:
    return sorted(course.glob("notebooks/[0-9][0-9]_*.ipynb"))


def projects_of(course: Path) -> list[Path]:
    return sorted(course.glob("notebooks/projects/[!.]*.ipynb"))


def pages_of(course: Path) -> list[Path]:
    """Return the files that lessons link to, which go wherever the lessons go."""
    candidates = [course / "README.md", course / "data" / "README.md", *course.glob("docs/**/*")]
    return sorted(path for path in candidates if path.is_file())


def find_course(given: Path | None) -> Path:
    """Return the folder that holds `notebooks/`: the given one, ours, or the installed one."""
    for folder in [given] if given else [Path.cwd(), Path.cwd().parent, paths.ROOT]:
        if lessons_of(folder):
            return folder.resolve()
    raise Refused(f"There are no lessons in {folder / 'notebooks'}.")


def find_lesson(name: str, course: Path) -> Path:
    """Return the notebook at the path `name`, or the lesson with that number or name."""
    if Path(name).is_file():
        return Path(name)
    known: dict[str, Path] = {}
    for path in lessons_of(course):
        number, title = path.stem.split("_", 1)
        known |= dict.fromkeys([path.name, path.stem, title, number, str(int(number))], path)
    if name not in known:
        stems = [path.stem for path in lessons_of(course)]
        raise Refused(f"There is no lesson or file {name!r}. {suggestion(name, stems)}")
    return known[name]


def suggestion(name: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if nearest := difflib.get_close_matches(name, choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"The choices are: {', '.join(choices) or 'none'}."


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text("utf-8"), as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise Failed(f"{path} is not a notebook: {str(error).splitlines()[0]}") from error
    return notebook


def cells_tagged(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def check_writable(path: Path) -> None:
    """Stop now, not after a long run, if `write_file(path)` could not succeed."""
    path = path.resolve()
    if path.is_relative_to(Path(paths.__file__).resolve().parent):
        raise Refused(f"{path} belongs to the installed package. Make a copy: course init DIR")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise Failed(f"Cannot write {path}: it is read-only, or not an ordinary file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise Failed(f"Cannot write to the folder {path.parent}: {error.strerror}.") from error


def write_file(path: Path, content: bytes) -> None:
    """Write beside `path` and rename, so that it holds all of the old content or all of the new."""
    check_writable(path)
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise Failed(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
