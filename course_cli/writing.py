"""Write files and folders so that an interruption or a full disk loses nothing."""

import itertools
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from course_cli.errors import Failed, Refused
from course_cli.files import HELPER


def check_writable(path: Path) -> None:
    """Stop now, not after a long run, if `write_file(path)` could not succeed."""
    path = path.resolve()
    if path.is_relative_to(HELPER):
        raise Refused(f"{path} belongs to the installed package. Make a copy: course init DIR")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise Failed(f"Cannot write {path}: it is read-only, or not an ordinary file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise Failed(f"Cannot write to the folder {path.parent}: {error.strerror}.") from error


def is_one_of(path: Path, others: Iterable[Path]) -> bool:
    """Say whether `path` is one of these files, under any name or through any link."""
    return any(
        os.path.samefile(path, other)
        if os.path.exists(path) and os.path.exists(other)
        else os.path.realpath(path) == os.path.realpath(other)
        for other in others
    )


def numbered(path: Path) -> Iterator[Path]:
    """Yield NAME.1.SUFFIX, NAME.2.SUFFIX and so on."""
    return (path.with_name(f"{path.stem}.{n}{path.suffix}") for n in itertools.count(1))


def free_name(path: Path) -> Path:
    return next(name for name in numbered(path) if not os.path.lexists(name))


def write_file(path: Path, content: bytes) -> None:
    """Write beside `path` and rename, so that it holds all of the old content or all of the new."""
    with _draft(path, content) as draft:
        draft.replace(path.resolve())


def replace_all(contents: Mapping[Path, bytes]) -> None:
    """Replace all of these files or, after an error or Ctrl-C, none of them."""
    with ExitStack() as stack:
        new = {path: stack.enter_context(_draft(path, contents[path])) for path in contents}
        old = {path: stack.enter_context(_draft(path, path.read_bytes())) for path in contents}
        try:
            for path in contents:
                new[path].replace(path.resolve())
        except BaseException:
            for path in contents:
                old[path].replace(path.resolve())
            raise


@contextmanager
def draft_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder beside `folder`. It is deleted at the end, unless it was renamed."""
    draft = _beside(folder)
    check_writable(draft)
    draft.mkdir()
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _draft(path: Path, content: bytes) -> Iterator[Path]:
    check_writable(path)
    draft = _beside(path)
    try:
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise Failed(f"Cannot write {path}: {error.strerror}.") from error
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _beside(path: Path) -> Path:
    return path.resolve().with_name(f".{uuid.uuid4().hex}.tmp")
