"""Make a learner's copy of the course, and bring it up to date."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from course_cli import files, first_release, merging, saved, writing
from course_cli.answers import Lesson
from course_cli.errors import Refused


def course_for(copy: Path, given: Path | None) -> Path:
    """Return the course from which `copy` is made: the given one, or the installed one."""
    course = files.find_course(given or files.INSTALLED_COURSE)
    if writing.is_one_of(copy, [course]) or (copy / "course_utils").is_dir():
        raise Refused(f"{copy} is the course itself. Name a folder for a copy, such as my-course.")
    return course


def command(name: str, copy: Path, course: Path | None) -> str:
    """Return a command for a learner to paste, with the `--course` that they gave, if any."""
    return shlex.join(["course", name, *(["--course", str(course)] if course else []), str(copy)])


def fill(copy: Path, contents: Mapping[Path, bytes]) -> tuple[int, list[Path]]:
    """Write the files that `copy` lacks. Return their number, and the files that differ."""
    written, different = 0, []
    for place, content in contents.items():
        if not os.path.lexists(copy / place):
            writing.write_file(copy / place, content)
            written += 1
        if _content(copy / place) == content:
            _store_original(copy, place, content)
        else:
            different.append(copy / place)
    return written, different


def outdated(copy: Path, contents: Mapping[Path, bytes]) -> list[Path]:
    """Return the places of the files that the course has changed, or that the copy lacks."""
    return [
        place
        for place, content in contents.items()
        if _content(copy / files.ORIGINALS / place) != content or not (copy / place).exists()
    ]


def has_update(copy: Path, contents: Mapping[Path, bytes]) -> bool:
    """Say whether the course has a text that the copy was not given. New outputs do not count."""

    def sources(place: Path, content: bytes | None) -> object:
        is_notebook = place.suffix == ".ipynb"
        return saved.fingerprints(saved.loads(content)) if content and is_notebook else content

    return any(
        sources(place, _content(copy / files.ORIGINALS / place)) != sources(place, contents[place])
        for place in outdated(copy, contents)
    )


def update_file(copy: Path, place: Path, content: bytes) -> str:
    """Bring one file up to date, and say what was done.

    The old file is kept first and the original is stored last, so that the same call can be
    repeated after an interruption at any point.
    """
    path, original = copy / place, _content(copy / files.ORIGINALS / place)
    if not path.exists():
        writing.write_file(path, content)
        outcome = "added"
    elif path.read_bytes() == content:
        outcome = ""
    elif place.suffix == ".ipynb":
        outcome = _update_notebook(copy, place, content, original)
    else:
        kept = "" if path.read_bytes() == original else f". Your old file is {_keep(copy, place)}"
        writing.write_file(path, content)
        outcome = f"replaced{kept}"
    _store_original(copy, place, content)
    return outcome


def _update_notebook(copy: Path, place: Path, content: bytes, original: bytes | None) -> str:
    mine, new = saved.read(copy / place), saved.with_ids(saved.loads(content))
    if original:
        cells = saved.with_ids(saved.loads(original))["cells"]
        given = {cell["id"]: saved.fingerprint(cell) for cell in cells if cell["source"].strip()}
    else:
        given = first_release.fingerprints(place.stem)
    if saved.fingerprints(mine) in (list(given.values()), saved.fingerprints(new)):
        writing.write_file(copy / place, content)
        return "replaced"
    if saved.fingerprints(new) == list(given.values()):  # only the stored outputs are new
        return ""
    merged, left_out = merging.merge(mine, given, Lesson(place, new))
    kept = _keep(copy, place)
    writing.write_file(copy / place, saved.dumps(merged))
    outcome = f"updated, with your answers and added cells. Your old file is {kept}"
    if left_out:
        outcome += f". Only that file has your edits to {left_out} of the cells that changed"
    return outcome


def _keep(copy: Path, place: Path) -> Path:
    content = (copy / place).read_bytes()
    names = writing.numbered(copy / files.EARLIER_VERSIONS / place.name)
    kept = next(name for name in names if not os.path.lexists(name) or _content(name) == content)
    writing.write_file(kept, content)
    return kept


def _store_original(copy: Path, place: Path, content: bytes) -> None:
    if _content(copy / files.ORIGINALS / place) != content:
        writing.write_file(copy / files.ORIGINALS / place, content)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
