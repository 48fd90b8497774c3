"""Exercises of lesson 06."""

from collections.abc import Iterable, Iterator

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from course_utils.datasets import load_wildlife
from course_utils.exercises import Answer, close, exercise, expect


def words_and_pairs(sentence: str) -> list[str]:
    words = sentence.lower().split()
    return words + [f"{words[i]} {words[i + 1]}" for i in range(len(words) - 1)]


@exercise(
    words_and_pairs,
    hint="Start from `split_words`. Word `i` and word `i + 1` make a bigram, for every `i` but the "
    "last.",
)
def pairs(answer: Answer) -> None:
    got = answer("Not very funny ")
    expect(isinstance(got, Iterable) and not isinstance(got, str), "Return a list of strings.")
    got = list(got)
    expect(all(isinstance(token, str) for token in got), "Join each bigram into one string.")
    expect(all(token == token.lower() for token in got), "Put the sentence in lower case first.")
    expect("" not in got, 'One token is empty. Use `split()`, and not `split(" ")`.')
    expect({"not", "very", "funny"} <= set(got), "Keep the single words as well as the bigrams.")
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
    hint="Which sentence does the first vector belong to? `np.argsort(order)` gives the "
    "position of each sentence in the sorted list.",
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
        "The vectors are not in the order of the sentences, so they would get the wrong labels.",
    )
    expect(sum(padded) < 7000, "The order is right, but keep the batches sorted by length.")


def nearest_rows(vector: np.ndarray, vectors: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-(vectors @ vector))[:count]


@exercise(
    nearest_rows,
    hint="`vectors @ vector` gives every similarity. `np.argsort` lists indices from the "
    "smallest value to the largest.",
)
def neighbours(answer: Answer) -> None:
    points = np.random.default_rng(0).normal(size=(31, 8))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    for count in (3, 5):
        got = np.asarray(answer(points[0], points[1:], count))
        ranking = nearest_rows(points[0], points[1:], 30)
        expect(got.shape == (count,), "Return `count` indices, in a list or a flat array.")
        expect(got.dtype.kind in "iu", "Return the indices, and not the similarities.")
        expect(set(got) != set(ranking[-count:]), "Those are the least similar rows.")
        expect(set(got) == set(ranking[:count]), "Rank the rows by `vectors @ vector`.")
        expect(close(got, ranking[:count]), "The rows are right. Put the most similar first.")


def _strike_sets() -> list[pd.DataFrame]:
    """Training, validation and test rows with distinct remarks, half of each label."""
    reports = load_wildlife().dropna(subset="remarks").drop_duplicates("remarks")
    rows = pd.DataFrame({"text": reports["remarks"], "label": reports["effect"].notna() * 1})
    rows = rows.groupby("label").sample(1000, random_state=0).sample(frac=1, random_state=0)
    return [part.reset_index(drop=True) for part in (rows[:1200], rows[1200:1500], rows[1500:])]


def strike_reports() -> list[pd.DataFrame]:
    """Return the training and validation rows of the long exercise."""
    return _strike_sets()[:2]


def train_text_classifier(train: pd.DataFrame, validation: pd.DataFrame) -> keras.Model:
    train_texts = tf.constant(train["text"].tolist())
    validation_texts = tf.constant(validation["text"].tolist())
    vectorizer = keras.layers.TextVectorization(max_tokens=5000, ngrams=2, output_mode="multi_hot")
    vectorizer.adapt(train_texts)
    model = keras.Sequential(
        [keras.Input((), dtype="string"), vectorizer, keras.layers.Dense(1, activation="sigmoid")]
    )
    model.compile(keras.optimizers.Adam(0.01), "binary_crossentropy")
    model.fit(
        train_texts,
        train["label"].to_numpy(),
        validation_data=(validation_texts, validation["label"].to_numpy()),
        epochs=20,
        callbacks=[keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True)],
        verbose=0,
    )
    return model


@exercise(
    train_text_classifier,
    hint=[
        "There are four steps: convert the texts to tensors, adapt a `TextVectorization`, build "
        "a model around it, and train that model.",
        'Create `TextVectorization(max_tokens=5000, ngrams=2, output_mode="multi_hot")`, and call '
        "its `adapt` with the training texts.",
        'A `Sequential` model needs `keras.Input((), dtype="string")`, the adapted layer, and '
        '`Dense(1, activation="sigmoid")`. The loss for such an output is "binary_crossentropy".',
        "Give `fit` the texts and labels of `train`, `validation_data=(texts, labels)`, and "
        "`callbacks=[keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True)]`.",
    ],
    if_none="Your function returned None. End it with `return model`.",
)
def text_classifier(answer: Answer) -> Iterator[str]:
    train, validation, test = _strike_sets()
    # A word that only the validation rows have shows where the vocabulary came from.
    validation.loc[::2, "text"] += " validationword"

    yield "The function returns a Keras model"
    model = answer(train.copy(), validation)
    expect(not isinstance(model, keras.callbacks.History), "Return the model, not `fit`'s result.")
    expect(isinstance(model, keras.Model), f"Return a Keras model, not a {type(model).__name__}.")

    yield "The model takes raw strings, and returns probabilities"
    predict = _predictor(model)
    probabilities = predict(test["text"])
    expect(
        probabilities.shape == (len(test), 1),
        f"For {len(test)} texts, the output has shape {probabilities.shape}. Return one number for "
        'each text: use `output_mode="multi_hot"`, and end with a `Dense` layer of one unit.',
    )
    expect(
        probabilities.min() >= 0 and probabilities.max() <= 1,
        'Some outputs are not between 0 and 1. Give the last layer `activation="sigmoid"`.',
    )

    yield "The vocabulary comes from the training rows only"
    expect(
        close(predict(["hit validationword"]), predict(["hit unseenword"]), 1e-6),
        "The model knows a word that only `validation` has. Call `adapt` with `train` only.",
    )

    yield "The model uses bigrams"
    backwards = [" ".join(reversed(text.split())) for text in test["text"]]
    expect(
        not close(predict(backwards), probabilities),
        "The order of the words changes no prediction. Give `TextVectorization` `ngrams=2`.",
    )

    yield "The accuracy on other reports is at least 75%"
    accuracy = np.mean((probabilities[:, 0] > 0.5) == test["label"])
    expect(
        accuracy >= 0.75,
        f"The accuracy is {accuracy:.0%}. Check that you call `fit` for several epochs, with "
        "binary cross-entropy and a learning rate of 0.01.",
    )


def _predictor(model: keras.Model) -> Answer:
    inputs = getattr(model, "inputs", None)  # a subclassed model has none
    expect(
        not inputs or inputs[0].dtype == "string",
        'The model takes numbers. Start it with `keras.Input((), dtype="string")` and the '
        "`TextVectorization` layer.",
    )
    shape = [-1, 1] if inputs and len(inputs[0].shape) == 2 else [-1]
    return lambda texts: np.asarray(model(tf.reshape(tf.constant(list(texts)), shape)))
