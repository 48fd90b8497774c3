"""What is kept between runs. Every entry has a checksum, and a damaged one is made again."""

import hashlib
import io
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

# macOS, Windows and KDE add these files to a folder that someone opens or copies.
DESKTOP_FILES = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", "*Zone.Identifier", ".directory")


def cache_folder(name: str) -> Path:
    """Return the path of `name` under `COURSE_CACHE`, or under the default place."""
    root = os.environ.get("COURSE_CACHE") or "~/.cache/hands-on-tensorflow"
    return Path(root).expanduser().resolve() / name


def checksum(folder: Path) -> str:
    """Return a digest of the names and contents of the files under `folder`."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(map(path.match, DESKTOP_FILES)):
            with path.open("rb") as file:
                digest.update(bytes(path.relative_to(folder)))
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    """Return the cached model `name`. If it is absent or damaged, `make(new_folder)` writes it."""
    folder = cache_folder("models") / name
    if _is_complete(folder):  # before the lock, which a read-only cache would refuse
        return folder
    with suppress(OSError):
        folder.parent.mkdir(parents=True)
    if not os.access(folder.parent, os.W_OK, effective_ids=True):
        raise PermissionError(
            f"The cache has no complete copy of {name}, and {folder.parent} is not writable. Set "
            "the environment variable COURSE_CACHE to a folder that you can write to."
        )
    with FileLock(f"{folder}.lock"):  # a second kernel waits, then finds the work done
        if not _is_complete(folder):
            _replace(folder, make)
    return folder


def _is_complete(folder: Path) -> bool:
    try:
        return Path(f"{folder}.sha256").read_bytes() == checksum(folder).encode()
    except FileNotFoundError:
        return False


def _replace(folder: Path, make: Callable[[Path], None]) -> None:
    """Keep the old folder until the new one is complete."""
    new = Path(f"{folder}.partial")
    shutil.rmtree(new, ignore_errors=True)  # left by an interrupted attempt
    make(new)
    Path(f"{folder}.sha256").write_text(checksum(new))
    shutil.rmtree(folder, ignore_errors=True)
    new.rename(folder)


def text_key(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()


def read_vectors(folder: Path) -> dict[str, np.ndarray]:
    """Return the vectors of every intact file in `folder`, by `text_key`."""
    vectors: dict[str, np.ndarray] = {}
    for path in sorted(folder.glob("*.npz")):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() == path.stem:
            with np.load(io.BytesIO(content)) as stored:
                vectors.update(zip(stored["keys"].astype(str), stored["vectors"], strict=True))
    return vectors


def write_vectors(folder: Path, vectors: dict[str, np.ndarray]) -> None:
    """Add one file, named by its own checksum. No file is ever changed, so none needs a lock."""
    content = io.BytesIO()
    np.savez(content, keys=np.array(list(vectors), "S"), vectors=list(vectors.values()))
    name = hashlib.sha256(content.getvalue()).hexdigest()
    with suppress(OSError):  # with a read-only or full cache, the caller still gets its vectors
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.npz").write_bytes(content.getvalue())
