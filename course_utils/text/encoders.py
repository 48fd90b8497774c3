"""Find a sentence encoder, and run it on many sentences."""

import functools
import os
import shutil
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from course_utils.session import progress, scratch_folder
from course_utils.text import cache, e5

TOKENS_PER_BATCH = 1024  # enough for fast matrix products, and few enough to need little padding
BATCHES_PER_FILE = 32  # the most work that an interruption can lose


def encoder_handle(name: str | Path = e5.NAME) -> str:
    """Return a local folder that `hub.load` opens as a function from strings to vectors.

    `name` is "intfloat/e5-small-v2", the web address of a TF Hub or Kaggle model, or the folder
    of a SavedModel. Only the first use of a name or an address needs the network.
    """
    name = str(name)
    if name == e5.NAME:
        folder = e5.saved_model_folder()
    elif name.startswith(("https://", "http://")):
        folder = cache.made_once(cache.text_key(name)[:16], functools.partial(_download, name))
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
        batches = _encode_batches(_load(handle, version), missing) if missing else iter(())
        while bar.n < bar.total:
            new: dict[str, np.ndarray] = {}
            for batch in islice(batches, BATCHES_PER_FILE):
                new |= batch
                bar.update(len(batch))
            cache.write_vectors(folder, new)
            vectors |= new
    return np.stack([vectors[key] for key in keys])


def _download(address: str, folder: Path) -> None:
    import tensorflow_hub as hub

    # The hub's own cache trusts any folder that is not empty, so it gets a new one each time.
    settings = {"TFHUB_CACHE_DIR": str(scratch_folder()), "TFHUB_DOWNLOAD_PROGRESS": "1"}
    try:
        with patch.dict(os.environ, settings):
            shutil.move(hub.resolve(address), folder)
    except OSError as error:
        raise ConnectionError(
            f"The encoder {address} is not in {folder.parent}, and its download failed. Check "
            f"the address and your connection, or give a SavedModel's folder. The cause: {error}"
        ) from None


@functools.lru_cache(maxsize=1)
def _load(handle: str, version: str) -> Any:  # `version` tells a changed folder from the old one
    import tensorflow_hub as hub

    return hub.load(handle)


def _encode_batches(encoder: Any, texts: dict[str, str]) -> Iterator[dict[str, np.ndarray]]:
    import tensorflow as tf

    keys, sentences = list(texts), tf.constant(list(texts.values()))
    if hasattr(encoder, "count_tokens"):
        lengths = encoder.count_tokens(sentences).numpy()
    else:
        lengths = np.array([len(sentence) // 4 + 1 for sentence in texts.values()])
    # A batch is padded to its longest sentence, so sentences of one length go together.
    batches: list[list[int]] = [[]]
    for row in np.argsort(-lengths, kind="stable"):
        if batches[-1] and (len(batches[-1]) + 1) * lengths[batches[-1][0]] > TOKENS_PER_BATCH:
            batches.append([])
        batches[-1].append(row)
    inputs = tf.data.Dataset.from_tensor_slices(tf.gather(sentences, tf.ragged.constant(batches)))
    if tf.config.list_logical_devices("GPU"):
        outputs = map(encoder, inputs)  # tf.data would keep the work on the CPU
    else:
        # A whole batch for each core is faster than all cores sharing each operation.
        options = tf.data.Options()
        options.threading.max_intra_op_parallelism = 1
        outputs = inputs.map(lambda s: encoder(s), os.cpu_count()).with_options(options)
    for rows, vectors in zip(batches, outputs, strict=True):
        yield {keys[row]: vector for row, vector in zip(rows, vectors.numpy(), strict=True)}
