"""The folder of an exported edition: built beside its place, and put there once it is complete."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from course_cli import files, saved, writing
from course_cli.errors import Failed, Refused

# A hash of each exported file, by which a later export knows whether anyone has worked there.
MANIFEST = ".exported.json"


def check_folder(folder: Path, course: Path, notebooks: Sequence[Path], overwrite: bool) -> None:
    """Refuse a folder that would replace an input of the export, or become one."""
    real = folder.resolve()
    inputs = [*notebooks, *files.notebooks_of(course), *files.pages_of(course)]
    if any(real.is_relative_to((course / name).resolve()) for name in ("docs", "notebooks")):
        raise Refused(f"{folder} is inside the course's docs/ or notebooks/. Export elsewhere.")
    if any(path.resolve().is_relative_to(real) for path in inputs):
        raise Refused(f"{folder} holds files that are to be exported. Export elsewhere.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise Refused(f"{folder} exists, and is not a folder.")
    if folder.exists() and not overwrite:
        raise Refused(f"{folder} exists, and may hold someone's work. Add --overwrite.")
    for notebook in notebooks:
        if writing.is_one_of(folder / files.place_of(notebook), inputs):
            raise Refused(
                f"{folder / files.place_of(notebook)} is a link to an input of the export."
            )


def earlier_notebooks(folder: Path, *, edited_too: bool) -> dict[Path, dict]:
    """Return the notebooks that an earlier export put into `folder`, by their places."""
    manifest, found = _manifest(folder), {}
    for path in files.notebooks_of(folder):
        exported = manifest.get(files.place_of(path).as_posix())
        if exported and (edited_too or exported == _hash(path)):
            with suppress(Failed):  # a damaged file stays in the old folder
                found[files.place_of(path)] = saved.read(path)
    return found


def exported_before(folder: Path, course: Path) -> list[Path]:
    """Return the course's notebooks of which an earlier export put a copy into `folder`."""
    manifest = _manifest(folder)
    return [p for p in files.notebooks_of(course) if files.place_of(p).as_posix() in manifest]


@contextmanager
def replacing(folder: Path, keep: Collection[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder, which replaces `folder` if the block ends without an error.

    The exported files at the places in `keep` go into the new folder as they are now.
    """
    folder = folder.resolve()
    with writing.draft_folder(folder) as draft:
        yield draft
        for place in keep:
            writing.write_file(draft / place, (folder / place).read_bytes())
        before, now = _manifest(folder), _hashes(draft)
        # A kept file keeps its hash, so that an edit in it is still known at the next export.
        manifest = now | {name: before[name] for name in map(Path.as_posix, keep)}
        writing.write_file(draft / MANIFEST, json.dumps(manifest, indent=1).encode())
        if not folder.exists():
            draft.rename(folder)
            return
        earlier = folder.rename(writing.free_name(folder.with_name(f"{folder.name}-earlier")))
        draft.rename(folder)
    if _hashes(earlier).items() <= before.items() | now.items():
        shutil.rmtree(earlier)
    else:
        print(f"{folder} held changed or added files, so it was moved to {earlier}.")


def _manifest(folder: Path) -> dict[str, str]:
    try:
        return json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _hashes(folder: Path) -> dict[str, str]:
    paths = (path for path in folder.rglob("*") if path.is_file() and path != folder / MANIFEST)
    return {path.relative_to(folder).as_posix(): _hash(path) for path in sorted(paths)}


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
