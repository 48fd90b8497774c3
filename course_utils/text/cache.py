"""What is kept between runs. Every entry has a checksum, and a damaged one is made again."""

import hashlib
import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from filelock import FileLock


def cache_folder(name: str) -> Path:
    """Return the folder `name` under `COURSE_CACHE`, or under the default place."""
    root = os.environ.get("COURSE_CACHE") or "~/.cache/hands-on-tensorflow"
    folder = Path(root).expanduser().resolve() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def checksum(folder: Path) -> str:
    """Return a digest of the names and contents of all files under `folder`."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            digest.update(bytes(path.relative_to(folder)))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    """Return the cached model `name`, after `make(folder)` if it is absent or damaged."""
    folder = cache_folder("models") / name
    seal = Path(f"{folder}.sha256")
    with FileLock(f"{folder}.lock"):  # a second kernel waits, then finds the work done
        if not (seal.is_file() and seal.read_bytes() == checksum(folder).encode()):
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            seal.write_text(checksum(folder))
    return folder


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
    (folder / f"{hashlib.sha256(content.getvalue()).hexdigest()}.npz").write_bytes(
        content.getvalue()
    )
