"""Exercises of lesson 03."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from course_utils.datasets import load_penguins
from course_utils.exercises import Answer, close, exercise, expect


def child_survival(rows: tf.data.Dataset) -> float:
    child_rows = rows.filter(lambda row: (row["age"] >= 0) & (row["age"] < 16))
    labels = child_rows.map(lambda row: tf.cast(row["survived"], tf.float32))
    survivors, count = labels.reduce((0.0, 0.0), lambda sums, x: (sums[0] + x, sums[1] + 1))
    return float(survivors / count)


@exercise(
    child_survival,
    hint="Filter with `(age >= 0) & (age < 16)`, map each row to its label as a float, and then "
    "reduce as `known_mean` does.",
)
def children(answer: Answer) -> None:
    ages = np.array([-1, -1, -1, 0.5, 4, 9, 15, 15.5, 16, 40, 60], "float32")
    survived = np.array([0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 0], "int64")
    got = answer(tf.data.Dataset.from_tensor_slices({"age": ages, "survived": survived}))
    expect(not isinstance(got, tf.data.Dataset), "Return one number. `reduce` can compute it.")
    expect(
        not close(got, 3 / 8),
        "A missing age is written as −1, which is under 16. Leave those rows out.",
    )
    expect(not close(got, 4 / 6), "A passenger of exactly 16 is not under 16.")
    expect(not (close(got, 3) or close(got, 60)), "Return a fraction from 0 to 1.")
    expect(close(got, 3 / 5), "Divide the children who survived by all children of known age.")


def speed_up(source: tf.data.Dataset) -> tf.data.Dataset:
    return source.cache().prefetch(tf.data.AUTOTUNE)


@exercise(
    speed_up,
    hint="One step stores the rows, and one reads ahead. The diagram shows their order.",
)
def slow_source(answer: Answer) -> None:
    reads = tf.Variable(0)

    def read(number: tf.Tensor) -> tf.Tensor:
        reads.assign_add(1)
        return number

    options = tf.data.Options()
    options.experimental_optimization.inject_prefetch = False
    pipeline = answer(tf.data.Dataset.range(6).map(read).with_options(options))
    expect(isinstance(pipeline, tf.data.Dataset), "Return the data set, with your steps added.")

    # Counting reads judges the behaviour without timing it, so a slow machine cannot fail it.
    batches = pipeline.as_numpy_iterator()
    first = next(batches)
    deadline = time.monotonic() + 2
    while reads < 2 and time.monotonic() < deadline:
        time.sleep(0.01)
    read_ahead = reads >= 2
    epochs = [[first, *batches], list(pipeline.as_numpy_iterator())]
    expect(
        close(epochs, [range(6)] * 2), "The pipeline should give the source's batches unchanged."
    )
    expect(reads == 6, "The second epoch reads the source again. Which step stores the rows?")
    expect(read_ahead, "Nothing is read while the training step runs. Which step reads ahead?")


def training_batches(rows: tf.data.Dataset) -> tf.data.Dataset:
    return rows.cache().shuffle(1000).batch(10)


@exercise(training_batches, hint="All three steps are right. Compare their order with the diagram.")
def order(answer: Answer) -> None:
    pipeline = answer(tf.data.Dataset.range(200))
    expect(isinstance(pipeline, tf.data.Dataset), "Return the `tf.data.Dataset`.")
    # `take` keeps an endless `repeat` from hanging the check.
    epochs = [list(pipeline.take(201).as_numpy_iterator()) for _ in range(2)]
    wanted = "An epoch should hold every row once, in batches of 10."
    expect(all([np.shape(batch) for batch in epoch] == [(10,)] * 20 for epoch in epochs), wanted)
    first, second = np.array(epochs)
    expect(sorted(first.flat) == list(range(200)), wanted)
    expect(
        not close(first, second),
        "Both epochs are the same. Does `cache` store rows that are already shuffled?",
    )
    expect(
        {frozenset(batch) for batch in first} != {frozenset(batch) for batch in second},
        "The same rows always stay together in a batch. Shuffle the rows, not the batches.",
    )
    expect(
        first[:3].max() > 130,
        "The first batches hold only early rows: the shuffle buffer is too small.",
    )


def train_from_csv(train_path: str, validation_path: str) -> tuple:
    def read(path: str) -> tf.data.Dataset:
        rows = tf.data.experimental.CsvDataset(path, [0, 0.0, -1.0, 0], header=True, na_value="?")
        return rows.apply(tf.data.experimental.assert_cardinality(sum(1 for _ in rows)))

    masses = [mass for _, _, mass, _ in read(train_path).as_numpy_iterator()]
    mean_mass = np.mean([mass for mass in masses if mass >= 0])

    def encode(species: tf.Tensor, depth: tf.Tensor, mass: tf.Tensor, male: tf.Tensor) -> tuple:
        numerical = tf.stack([depth, tf.where(mass < 0, mean_mass, mass)])
        return tf.concat([numerical, tf.one_hot(species, 3)], axis=0), male

    train_batches = read(train_path).map(encode).cache().shuffle(len(masses)).batch(16)
    validation_batches = read(validation_path).map(encode).cache().batch(16)

    standardise = keras.layers.Normalization()
    standardise.adapt(train_batches.map(lambda features, label: features))
    hidden = keras.layers.Dense(16, activation="relu")
    model = keras.Sequential([standardise, hidden, keras.layers.Dense(1, activation="sigmoid")])
    model.compile(keras.optimizers.Adam(0.01), "binary_crossentropy")
    stop = keras.callbacks.EarlyStopping(patience=5, restore_best_weights=True)
    model.fit(
        train_batches,
        validation_data=validation_batches,
        epochs=30,
        callbacks=[stop],
        shuffle=False,
        verbose=0,
    )
    return train_batches, validation_batches, model


@exercise(
    train_from_csv,
    hint=[
        "Read each file with `tf.data.experimental.CsvDataset(path, [0, 0.0, -1.0, 0], "
        'header=True, na_value="?")`. A missing body mass is then −1. Compute the mean of the '
        "other body masses in the training file.",
        "Write `encode(species, depth, mass, male)`. It imputes with `tf.where`, joins "
        "`tf.stack([depth, mass])` and `tf.one_hot(species, 3)` with `tf.concat`, and returns "
        "the features and the label.",
        "The order is `map`, `cache`, `shuffle`, `batch`. Use a buffer of 160, and do not shuffle "
        "the validation rows. To check your pipelines before you have a model, return `None` as "
        "the model.",
        "Follow `build_network`: a `Normalization` layer that you `adapt` on the training "
        "features, a `Dense` layer of 16 neurons, and one sigmoid output. Compile with "
        "`Adam(0.01)` and binary cross-entropy, and call `fit` with `shuffle=False`.",
    ],
)
def csv_to_model(answer: Answer) -> Iterator[str]:
    train, validation, test = _penguin_tables()
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, name)) for name in ("train.csv", "validation.csv")]
        for table, path in zip((train, validation), paths, strict=True):
            table.to_csv(path, index=False, na_rep="?")

        yield "The function returns two data sets and a model"
        got = answer(*paths)
        three = isinstance(got, tuple | list) and len(got) == 3
        expect(three, "Return three things: `train_batches, validation_batches, model`.")
        datasets = all(isinstance(part, tf.data.Dataset) for part in got[:2])
        expect(datasets, "The first two results must each be a `tf.data.Dataset`.")

        yield "The batches hold every row once, with five features and a label"
        first, second = (_epoch(got[0], len(train)) for _ in range(2))
        validation_rows = _epoch(got[1], len(validation))

    mean_mass = train["body_mass_g"].mean()
    wanted = [_encoded(table, mean_mass) for table in (train, validation)]
    pairs = list(zip((first, validation_rows), wanted, strict=True))

    yield "The features are in the right order"
    for rows, right in pairs:
        expect(
            _same_rows(np.delete(rows, 1, axis=1), np.delete(right, 1, axis=1)),
            "The features must be bill depth, body mass and the one-hot species, in this order "
            "and not standardised. The label is the column `male`.",
        )

    yield "Missing values are imputed with the training mean"
    expect(np.all(first[:, 1] > 0), "A body mass is still missing. Replace it with `tf.where`.")
    expect(
        _same_rows(*pairs[0]),
        f"The imputed body mass should be {mean_mass:.1f}, the mean of the known training values. "
        "Leave the missing values and the validation rows out of the mean.",
    )
    expect(_same_rows(*pairs[1]), "Impute the validation rows with the training mean too.")

    yield "Only the training rows are shuffled"
    expect(not close(first, second), "Both epochs are the same. Put `shuffle` after `cache`.")
    batches = [{frozenset(map(tuple, b)) for b in np.split(e, 10)} for e in (first, second)]
    expect(batches[0] != batches[1], "The same rows stay together. Put `shuffle` before `batch`.")
    early_labels = np.concatenate([first[:48, -1], second[:48, -1]])
    expect(
        early_labels.mean() > 0.25,
        "The first batches hold mostly females. The shuffle buffer must hold the whole file.",
    )
    expect(close(*pairs[1]), "Do not shuffle the validation rows.")

    yield "The model reaches 80% accuracy on the test penguins"
    expect(isinstance(got[2], keras.Model), "The third result must be a trained Keras model.")
    test_rows = _encoded(test, mean_mass)
    probabilities = np.asarray(got[2](test_rows[:, :-1]))
    expect(
        probabilities.shape == (len(test), 1) and np.all(abs(probabilities - 0.5) <= 0.5),
        "The model must return one probability for each row. End it with one sigmoid neuron.",
    )
    accuracy = np.mean((probabilities[:, 0] > 0.5) == test_rows[:, -1])
    expect(
        accuracy >= 0.8,
        f"The accuracy is {accuracy:.0%}. Does the model start with an adapted `Normalization` "
        "layer? If it does, train for more epochs, or use a learning rate of 0.01.",
    )


def _penguin_tables() -> list[pd.DataFrame]:
    """Return training, validation and test rows. The first two lack some body masses."""
    penguins = load_penguins().dropna().sample(frac=1, random_state=0).reset_index(drop=True)
    table = penguins[["species", "bill_depth_mm", "body_mass_g"]].assign(
        species=pd.factorize(penguins["species"], sort=True)[0],
        male=(penguins["sex"] == "male").astype(int),
    )
    table.loc[:219:12, "body_mass_g"] = np.nan
    parts = table[:160], table[160:220], table[220:]
    return [part.sort_values("male", kind="stable") for part in parts]


def _encoded(table: pd.DataFrame, mean_mass: float) -> np.ndarray:
    """Return the five features of each row, followed by its label."""
    numerical = table[["bill_depth_mm", "body_mass_g"]].fillna(mean_mass)
    return np.column_stack([numerical, np.eye(3)[table["species"]], table["male"]]).astype("f")


def _epoch(dataset: tf.data.Dataset, row_count: int) -> np.ndarray:
    """Return one pass over `dataset` in the layout of `_encoded`."""
    spec = dataset.element_spec
    is_pair = isinstance(spec, tuple) and [type(part) for part in spec] == [tf.TensorSpec] * 2
    expect(is_pair, "Each element must be a pair of tensors: `(features, labels)`.")
    batches = list(dataset.take(row_count).as_numpy_iterator())  # `repeat` would never end
    shape = np.shape(batches[0][0]) if batches else ()
    expect(shape == (16, 5), f"A batch of features must have shape (16, 5), not {shape}.")
    rows = np.concatenate([np.column_stack(batch) for batch in batches])
    expect(rows.shape[1] == 6, "The label must be one number for each row, 0 or 1.")
    expect(
        len(rows) == row_count,
        f"The file has {row_count} rows, but an epoch does not have exactly that many. "
        "Keep the rows with missing values and the last batch, and do not use `repeat`.",
    )
    return rows


def _same_rows(got: np.ndarray, wanted: np.ndarray) -> bool:
    return close(got[np.lexsort(got.T)], wanted[np.lexsort(wanted.T)])
