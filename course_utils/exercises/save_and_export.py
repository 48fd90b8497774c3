"""Exercises of lesson 09."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect


def reopen(checkpoint: str) -> keras.Model:
    return keras.saving.load_model(checkpoint)


@exercise(reopen, hint="What does the file hold besides weights, and what does `compile` replace?")
def resuming(answer: Answer) -> None:
    network = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3, "softmax")])
    network.compile(keras.optimizers.Adam(0.03), "sparse_categorical_crossentropy")
    weights = network.trainable_variables
    network.optimizer.apply([tf.ones(weight.shape) for weight in weights], weights)
    with tempfile.TemporaryDirectory() as folder:
        network.save(f"{folder}/checkpoint.keras")
        got = answer(f"{folder}/checkpoint.keras")
    expect(isinstance(got, keras.Model), "Return the network itself.")
    expect(
        all(map(close, got.get_weights(), network.get_weights())),
        "These are not the checkpoint's weights.",
    )
    expect(got.compiled, "The network has no optimizer, so it cannot train. Load the saved one.")
    state, saved = got.optimizer.variables, network.optimizer.variables
    expect(
        len(state) == len(saved) and all(map(close, state, saved)),
        "The weights are right, but the optimizer has lost its step count and moving averages.",
    )


def epoch_order(row_count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(row_count)


@exercise(
    epoch_order,
    hint="Make a new generator from the list `[seed, epoch]`. Its method `permutation(n)` returns "
    "the numbers 0 to n − 1 in a random order.",
    if_none="Your function returned None. `shuffle` changes an array in place, and returns None. "
    "Return the array, or use `permutation`.",
)
def shuffling(answer: Answer) -> None:
    def order(row_count: int, seed: int, epoch: int) -> list[int]:
        got = np.asarray(answer(row_count, seed, epoch))
        expect(got.ndim == 1, "Return the row numbers as a list or a one-dimensional array.")
        return got.tolist()

    first = order(50, 7, 1)
    expect(
        sorted(first) == list(range(50)) and sorted(order(9, 7, 1)) == list(range(9)),
        "Return each of the numbers 0 to `row_count - 1` exactly once.",
    )
    expect(first != order(50, 7, 2), "Every epoch gets the same order. Use `epoch` too.")
    expect(
        first == order(50, 7, 1),
        "The same arguments gave another order. Seed a new generator inside the function.",
    )
    expect(first != order(50, 8, 1), "Every seed gives the same order. Use `seed` too.")
    expect(
        order(50, 7, 2) != order(50, 8, 1),
        "Seed 7 in epoch 2 repeats seed 8 in epoch 1. Do not add the two: pass them as a list.",
    )


def string_inputs(path: str) -> list:
    default = tf.saved_model.load(path).signatures["serving_default"]
    inputs = default.structured_input_signature[1]
    return [name for name, spec in inputs.items() if spec.dtype == tf.string]


@exercise(
    string_inputs,
    hint="`structured_input_signature[1]` is a dictionary from each name to a `tf.TensorSpec`, "
    "which has a `dtype`.",
)
def signature(answer: Answer) -> None:
    @tf.function(autograph=False)
    def serve(age: tf.Tensor, job: tf.Tensor, town: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"advice": job + town, "score": age}

    specs = [tf.TensorSpec([None], dtype) for dtype in (tf.float32, tf.string, tf.string)]
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(tf.Module(), folder, serve.get_concrete_function(*specs))
        got = answer(Path(folder))
    is_names = isinstance(got, Iterable) and not isinstance(got, str)
    expect(is_names, "Return the names in a list.")
    names = {str(name) for name in got}
    expect("advice" not in names, "That includes an output. Look at the inputs only.")
    expect(
        "age" not in names, "That includes a numerical input. Keep the inputs of dtype `tf.string`."
    )
    expect(names == {"job", "town"}, "Return the names of all the string inputs, in a list.")
