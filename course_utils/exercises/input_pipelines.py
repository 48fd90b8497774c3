"""Exercises of lesson 03."""

import time

import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect


def child_survival(rows: tf.data.Dataset) -> float:
    young = rows.filter(lambda row: (row["age"] >= 0) & (row["age"] < 16))
    outcomes = young.map(lambda row: tf.cast(row["survived"], tf.float32))
    saved, count = outcomes.reduce((0.0, 0.0), lambda so_far, x: (so_far[0] + x, so_far[1] + 1))
    return float(saved / count)


@exercise(
    child_survival,
    hint="Filter with `(a >= 0) & (a < 16)`, map each row to its outcome as a float, and then "
    "reduce as `known_mean` does.",
)
def children(answer: Answer) -> None:
    ages = np.array([-1, -1, -1, 0.5, 4, 9, 15, 15.5, 16, 40, 60], "float32")
    survived = np.array([0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 0], "int64")
    got = answer(tf.data.Dataset.from_tensor_slices({"age": ages, "survived": survived}))
    expect(not close(got, 3 / 8), "An unknown age, −1, is under 16 too. Leave those rows out.")
    expect(not close(got, 4 / 6), "A passenger of exactly 16 is not under 16.")
    expect(not (close(got, 3) or close(got, 60)), "Return a share from 0 to 1.")
    expect(close(got, 3 / 5), "Divide the children who survived by all children of known age.")


def speed_up(source: tf.data.Dataset) -> tf.data.Dataset:
    return source.cache().prefetch(tf.data.AUTOTUNE)


@exercise(speed_up, hint="One step remembers and one works ahead. The diagram has their order.")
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
        close(epochs, [range(6)] * 2), "The pipeline should deliver the source's batches unchanged."
    )
    expect(reads == 6, "The second epoch reads the source again. Which step remembers?")
    expect(read_ahead, "Nothing is read while the training step runs. Which step works ahead?")


def training_batches(rows: tf.data.Dataset) -> tf.data.Dataset:
    return rows.cache().shuffle(1000).batch(10)


@exercise(training_batches, hint="All three steps are right. Compare their order with the diagram.")
def order(answer: Answer) -> None:
    pipeline = answer(tf.data.Dataset.range(200))
    expect(isinstance(pipeline, tf.data.Dataset), "Return the data set.")
    # `take` keeps an endless `repeat` from hanging the check.
    first, second = (np.array(list(pipeline.take(201).as_numpy_iterator())) for _ in range(2))
    whole = first.shape == (20, 10) and sorted(first.flat) == list(range(200))
    expect(whole, "An epoch should hold every row once, in batches of 10.")
    expect(
        not close(first, second), "Both epochs are the same. Is a shuffled order being replayed?"
    )
    expect(
        {frozenset(batch) for batch in first} != {frozenset(batch) for batch in second},
        "The batches move, but the same rows always stay together. Shuffle rows, not batches.",
    )
    expect(
        first[:3].max() > 130, "The first batches hold only early rows: the buffer is too small."
    )
