"""Step 1 for a text file: turn its bytes into UTF-8, with one kind of line end."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from itertools import filterfalse, islice
from pathlib import Path

from course_utils.tables.reading import options

OPENERS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def decode(path: Path, encoding: str | None) -> bytes:
    """Return the text of a file, which may be compressed."""
    data = _unpack(path)
    chosen = encoding or _detect(data)
    try:
        text = data.decode(chosen).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as text: {error}. Set `encoding`, as in `encoding='cp1252'`."
        ) from None
    if "\0" in text:
        raise ValueError(
            "The file holds zero bytes (NUL), which text does not. Remove them, or set `encoding`, "
            "as in `encoding='utf-16-le'`."
        )
    if not (encoding or text.isascii() or chosen.lower().startswith("utf")):
        start = max(0, re.split(r"[^\0-\x7f]", text, maxsplit=1)[0].rfind("\n"))
        words = [word for word in re.split(r"[\s,;|]", text[start:][:5000]) if not word.isascii()]
        shown = list(dict.fromkeys(words))[:8]
        options.note(f"read as {chosen}, which gives {shown}. If that is wrong, set `encoding`.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode()


def _unpack(path: Path) -> bytes:
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            # Seeking measures compressed data without keeping it in memory.
            file.seek(options.MAX_BYTES)
            options.check_size(options.MAX_BYTES + len(file.read(1)))
            file.seek(0)
            return file.read()
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ValueError(f"The file cannot be opened: {error}.") from None


def _detect(data: bytes) -> str:
    import chardet

    # Only lines that are not ASCII tell encodings apart, and they may be far down in the file.
    lines = filterfalse(bytes.isascii, io.BytesIO(data.replace(b"\r", b"\n")))
    sample = b"".join(islice(lines, 1000)) or data[:1000]
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True)
    return found["encoding"] or "utf-8"
