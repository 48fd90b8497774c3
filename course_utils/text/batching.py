"""Run an encoder on many sentences, with little padding and every core busy."""

import bisect
import os
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import numpy as np

TOKENS_PER_BATCH = 512  # enough for fast matrix products
WIDTHS = (64, 128, 256, 512)  # of a packed row: the narrower, the less attention costs

Batch = list[list[int]]  # rows, each with the numbers of its sentences


def encode_batches(encoder: Any, texts: dict[str, str]) -> Generator[dict, None, None]:
    """Yield the vectors of one batch after another, each under the key that its text has."""
    keys, sentences = list(texts), list(texts.values())
    if is_ours := hasattr(encoder, "packed"):
        tokens = encoder.tokenize(sentences).numpy()
        batches = pack([len(ids) for ids in tokens])
    else:
        batches = by_length([len(sentence) // 4 + 1 for sentence in sentences])

    def run(batch: Batch) -> dict[str, np.ndarray]:
        numbers = list(chain(*batch))
        if is_ours:
            vectors = encoder.packed(*_lay_out(batch, tokens))
        else:
            vectors = encoder([sentences[number] for number in numbers])
        return dict(zip((keys[number] for number in numbers), vectors.numpy(), strict=True))

    # One batch alone leaves cores idle between its matrix products.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        yield from pool.map(run, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def pack(lengths: list[int]) -> Iterator[Batch]:
    """Fill rows of a few fixed widths, each time with the longest sentence that still fits."""
    waiting = sorted(range(len(lengths)), key=lengths.__getitem__)
    while waiting:
        width = next(width for width in WIDTHS if width >= lengths[waiting[-1]])
        batch: Batch = [[] for _ in range(TOKENS_PER_BATCH // width)]
        for row in batch:
            room = width
            while fitting := bisect.bisect_right(waiting, room, key=lengths.__getitem__):
                row.append(waiting.pop(fitting - 1))
                room -= lengths[row[-1]]
        yield batch


def by_length(lengths: list[int]) -> Iterator[Batch]:
    """Put sentences of one length together, one in each row: a batch is padded to its longest."""
    waiting = sorted(range(len(lengths)), key=lengths.__getitem__)
    while waiting:
        count = min(len(waiting), max(1, TOKENS_PER_BATCH // lengths[waiting[-1]]))
        yield [[waiting.pop()] for _ in range(count)]


def _lay_out(batch: Batch, tokens: np.ndarray) -> np.ndarray:
    """Return a packed batch's token ids, and each token's position within its sentence."""
    grid = np.zeros((2, len(batch), TOKENS_PER_BATCH // len(batch)), np.int32)
    for row, numbers in enumerate(batch):
        start = 0
        for ids in tokens[numbers]:
            grid[:, row, start : start + len(ids)] = ids, range(len(ids))
            start += len(ids)
    return grid
