"""Exercises of lesson 06."""

import keras
import numpy as np

from course_utils.exercises import Answer, close, exercise, expect


def words_and_pairs(sentence: str) -> list[str]:
    words = sentence.lower().split()
    return words + [f"{words[i]} {words[i + 1]}" for i in range(len(words) - 1)]


@exercise(
    words_and_pairs,
    hint="Start from `split_words`. Word `i` and word `i + 1` make a pair, for every `i` but the "
    "last.",
)
def pairs(answer: Answer) -> None:
    got = answer("Not very funny ")
    expect(not isinstance(got, str), "Return a list of strings.")
    got = list(got)
    expect(all(isinstance(token, str) for token in got), "Join each pair into one string.")
    expect(all(token == token.lower() for token in got), "Put the sentence in lower case first.")
    expect("" not in got, 'One token is empty. Use `split()`, and not `split(" ")`.')
    expect({"not", "very", "funny"} <= set(got), "Keep the single words as well as the pairs.")
    for sentence in ["Not very funny ", "a dull and lifeless film", "wow", ""]:
        wanted = words_and_pairs(sentence)
        expect(set(answer(sentence)) == set(wanted), f"{sentence!r} should give {wanted}.")


def encode_by_length(encoder: keras.Layer, sentences: list[str]) -> np.ndarray:
    order = np.argsort([len(sentence) for sentence in sentences])
    ranked = [sentences[row] for row in order]
    batches = [encoder(ranked[start : start + 32]) for start in range(0, len(ranked), 32)]
    return np.concatenate(batches)[np.argsort(order)]


@exercise(
    encode_by_length,
    hint="Which sentence does the first vector belong to? `np.argsort(order)` says where each "
    "sentence went.",
)
def by_length(answer: Answer) -> None:
    lengths, padded = np.random.default_rng(0).permutation(100) + 1, []

    def measure(batch: list[str]) -> np.ndarray:
        sizes = [len(sentence) for sentence in batch]
        padded.append(len(sizes) * max(sizes))
        return np.array([[size, 1] for size in sizes], "float32")

    got = np.asarray(answer(measure, ["x" * length for length in lengths]))
    expect(got.shape == (100, 2), "Return one array, with one vector for each sentence.")
    expect(
        close(got[:, 0], lengths),
        "The vectors are not in the order of the sentences, so they would meet the wrong labels.",
    )
    expect(sum(padded) < 7000, "The order is right, but keep the batches sorted by length.")


def nearest_rows(vector: np.ndarray, vectors: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-(vectors @ vector))[:count]


@exercise(
    nearest_rows,
    hint="`vectors @ vector` gives every similarity. `np.argsort` lists row numbers from the "
    "smallest value to the largest.",
)
def neighbours(answer: Answer) -> None:
    points = np.random.default_rng(0).normal(size=(31, 8))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    for count in (3, 5):
        got = np.asarray(answer(points[0], points[1:], count))
        ranking = nearest_rows(points[0], points[1:], 30)
        expect(got.shape == (count,), "Return `count` row numbers, in a list or a flat array.")
        expect(got.dtype.kind in "iu", "Return the row numbers, and not the similarities.")
        expect(set(got) != set(ranking[-count:]), "Those are the least similar rows.")
        expect(set(got) == set(ranking[:count]), "Rank the rows by `vectors @ vector`.")
        expect(close(got, ranking[:count]), "The rows are right. Put the most similar first.")
