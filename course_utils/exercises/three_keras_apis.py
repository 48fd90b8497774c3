"""Exercises of lesson 02."""

import keras
import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect

FLOWERS = np.random.default_rng(0).normal(size=(10, 4)).astype("float32")


def forgetful_network() -> keras.Model:
    class Network(keras.Model):
        def __init__(self) -> None:
            super().__init__()
            self.hidden = keras.layers.Dense(8, activation="relu")
            self.last = keras.layers.Dense(3)

        def call(self, sizes: np.ndarray) -> np.ndarray:
            return self.last(self.hidden(sizes))

    return Network()


@exercise(
    forgetful_network,
    hint="`call` runs for every batch, and each `Dense(...)` makes a layer with new random "
    "weights. Where does `FlowerNetwork` make its layers?",
)
def subclassing(answer: Answer) -> None:
    network = answer()
    expect(isinstance(network, keras.Model), "Return an instance of the class: `Network()`.")
    logits = network(FLOWERS)
    expect(
        close(network(FLOWERS), logits),
        "Two calls on the same flowers disagree, so a layer is still made anew in each call.",
    )
    expect(logits.shape == (10, 3), "The output should still be three logits for each flower.")
    expect(network.count_params() == 67, "Keep both layers, of 8 and 3 units, on `self`.")


def two_outputs() -> keras.Model:
    sizes = keras.Input(shape=(4,))
    hidden = keras.layers.Dense(8, activation="relu")(sizes)
    outputs = {"species": keras.layers.Dense(3)(hidden), "height": keras.layers.Dense(1)(hidden)}
    return keras.Model(sizes, outputs)


@exercise(
    two_outputs,
    hint="Call two different `Dense` layers on the same hidden result, and give `keras.Model` a "
    "dictionary of the two as its outputs.",
)
def branching(answer: Answer) -> None:
    network = answer()
    expect(isinstance(network, keras.Model), "Return a `keras.Model(inputs, outputs)`.")
    with tf.GradientTape(persistent=True) as tape:
        outputs = network(FLOWERS)
    named = isinstance(outputs, dict) and set(outputs) == {"species", "height"}
    expect(named, 'The outputs should be a dictionary with the keys "species" and "height".')
    shapes = outputs["species"].shape == (10, 3) and outputs["height"].shape == (10, 1)
    expect(shapes, '"species" needs three units, and "height" one.')
    species, height = (
        {i for i, g in enumerate(tape.gradient(output, network.trainable_weights)) if g is not None}
        for output in outputs.values()
    )
    expect(species & height, "The outputs share no weights. Both should read one hidden layer.")
    expect(
        species - height and height - species, "One output reads the other, not the hidden layer."
    )


def count_parameters(widths: list[int]) -> int:
    pairs = zip(widths, widths[1:], strict=False)
    return sum(inputs * units + units for inputs, units in pairs)


@exercise(
    count_parameters,
    hint="Each pair of neighbouring widths is a layer: inputs × units, plus its biases.",
)
def counting(answer: Answer) -> None:
    got = answer([4, 8, 16, 3])
    expect(got != 208, "208 counts the connections only. Each unit also has a bias.")
    expect(got not in (236, 239), "A layer has one bias for each unit, and the input has none.")
    for widths in ([4, 8, 16, 3], [5, 2], [7, 3, 9, 4, 1]):
        got, wanted = answer(widths), count_parameters(widths)
        expect(got == wanted, f"For {widths} there are {wanted} parameters, not {got}.")
