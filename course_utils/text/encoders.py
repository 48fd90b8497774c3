"""Find a sentence encoder, and run it on many sentences."""

import functools
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from course_utils.session import progress
from course_utils.text import batching, cache, downloads, e5

BATCHES_PER_FILE = 64  # the most work that an interruption can lose


def encoder_handle(name: str | Path = e5.NAME) -> str:
    """Return a local folder that `hub.load` opens as a function from strings to vectors.

    `name` is "intfloat/e5-small-v2", the web address of a TF Hub or Kaggle model, or the folder
    of a SavedModel. Only the first use of a name or an address needs the network.
    """
    name = str(name)
    if name == e5.NAME:
        folder = e5.saved_model_folder()
    elif name.startswith(("https://", "http://")):
        download = functools.partial(downloads.from_tf_hub, name)
        folder = cache.made_once(cache.text_key(name)[:16], download)
    else:
        folder = Path(name).expanduser().resolve()
    if not (folder / "saved_model.pb").is_file():
        raise ValueError(
            f"Unknown encoder {name!r}. Give {e5.NAME!r}, the https:// address of a TensorFlow "
            "model on TF Hub or Kaggle, or a folder that holds a saved_model.pb."
        )
    import tensorflow_text  # noqa: F401  (registers the operations that tokenizers are made of)

    return str(folder)


def encode(handle: str | Path, sentences: Iterable[str]) -> np.ndarray:
    """Return one vector a sentence, in the order given. Vectors are cached by encoder and text."""
    if isinstance(sentences, str):
        raise TypeError("Pass a list of sentences, even for one: encode(handle, [sentence]).")
    if isinstance(sentences, Mapping) or getattr(sentences, "ndim", 1) != 1:
        # A loop over a table would give the names of its columns.
        raise TypeError('Pass one column of sentences, not a table: encode(handle, table["text"]).')
    sentences = list(sentences)
    for row, sentence in enumerate(sentences):
        if not isinstance(sentence, str):
            raise TypeError(f"Sentence {row} is {sentence!r}, which is not a string.")
    if not sentences:
        return encode(handle, [""])[:0]

    handle = encoder_handle(handle)
    version = cache.checksum(Path(handle))
    folder = cache.cache_folder(f"vectors/{version[:32]}")
    keys, vectors = [cache.text_key(s) for s in sentences], cache.read_vectors(folder)
    missing = {key: s for key, s in zip(keys, sentences, strict=True) if key not in vectors}
    with progress(None, "Encoding", total=len(set(keys))) as bar:
        bar.update(bar.total - len(missing))
        if missing:
            # Closing it stops the threads, should the learner interrupt the cell.
            with closing(batching.encode_batches(_load(handle, version), missing)) as batches:
                while new := _gather(islice(batches, BATCHES_PER_FILE), bar):
                    cache.write_vectors(folder, new)
                    vectors |= new
    return np.stack([vectors[key] for key in keys])


def _gather(batches: Iterable[dict], bar: tqdm) -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    for batch in batches:
        vectors |= batch
        bar.update(len(batch))
    return vectors


@functools.lru_cache(maxsize=1)
def _load(handle: str, version: str) -> Any:  # `version` tells a changed folder from the old one
    import tensorflow_hub as hub

    return hub.load(handle)
