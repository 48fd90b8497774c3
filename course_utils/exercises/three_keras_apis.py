"""Exercises of lesson 02."""

from collections.abc import Iterator
from numbers import Real

import keras
import numpy as np
import tensorflow as tf

from course_utils.datasets import load_penguins
from course_utils.exercises import Answer, close, exercise, expect

FLOWERS = np.random.default_rng(0).normal(size=(10, 4)).astype("float32")


def forgetful_network() -> keras.Model:
    class Network(keras.Model):
        def __init__(self) -> None:
            super().__init__()
            self.hidden = keras.layers.Dense(8, activation="relu")
            self.last = keras.layers.Dense(3)

        def call(self, features: np.ndarray) -> np.ndarray:
            return self.last(self.hidden(features))

    return Network()


@exercise(
    forgetful_network,
    hint="`call` runs for every batch, and each `Dense(...)` creates a layer with new random "
    "weights. Where does `FlowerNetwork` create its layers?",
)
def subclassing(answer: Answer) -> None:
    network = answer()
    expect(isinstance(network, keras.Model), "Return an instance of the class: `Network()`.")
    logits = network(FLOWERS)
    expect(
        close(network(FLOWERS), logits),
        "Two calls on the same flowers give different outputs, so `call` still creates a layer.",
    )
    expect(logits.shape == (10, 3), "The output should still be three logits for each flower.")
    expect(network.count_params() == 67, "Keep both layers, of 8 and 3 units, on `self`.")


def two_outputs() -> keras.Model:
    features = keras.Input(shape=(4,))
    hidden = keras.layers.Dense(8, activation="relu")(features)
    outputs = {"species": keras.layers.Dense(3)(hidden), "height": keras.layers.Dense(1)(hidden)}
    return keras.Model(features, outputs)


@exercise(
    two_outputs,
    hint="Call two different `Dense` layers on the output of the same hidden layer, and give "
    "`keras.Model` a dictionary of the two as its outputs.",
)
def branching(answer: Answer) -> None:
    network = answer()
    expect(isinstance(network, keras.Model), "Return a `keras.Model(inputs, outputs)`.")
    with tf.GradientTape(persistent=True) as tape:
        outputs = network(FLOWERS)
    _expect_outputs(outputs, "height")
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
    hint="Each pair of neighbouring widths is one layer. It has inputs × units weights, "
    "and one bias for each unit.",
)
def counting(answer: Answer) -> None:
    got = answer([4, 8, 16, 3])
    expect(isinstance(np.asarray(got)[()], Real), "Return one number: the total for all layers.")
    expect(got != 208, "208 counts only the weights between units. Each unit also has a bias.")
    expect(got not in (236, 239), "A layer has one bias for each unit, and the input has none.")
    for widths in ([4, 8, 16, 3], [5, 2], [7, 3, 9, 4, 1]):
        got, wanted = answer(widths), count_parameters(widths)
        expect(got == wanted, f"For {widths} there are {wanted} parameters, not {got}.")


def train_two_tasks(inputs: dict, labels: dict, epochs: int) -> keras.Model:
    bill = keras.Input(shape=(2,), name="bill")
    flipper = keras.Input(shape=(1,), name="flipper")
    bill_hidden = keras.layers.Dense(8, activation="relu")(bill)
    flipper_hidden = keras.layers.Dense(8, activation="relu")(flipper)
    joined = keras.layers.Concatenate()([bill_hidden, flipper_hidden])
    hidden = keras.layers.Dense(16, activation="relu")(joined)
    outputs = {
        "species": keras.layers.Dense(3, name="species")(hidden),
        "mass": keras.layers.Dense(1, name="mass")(hidden),
    }
    model = keras.Model({"bill": bill, "flipper": flipper}, outputs)
    losses = {
        "species": keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        "mass": keras.losses.MeanSquaredError(),
    }
    model.compile(keras.optimizers.Adam(0.01), losses)
    model.fit(inputs, labels, epochs=epochs, verbose=0)
    return model


@exercise(
    train_two_tasks,
    hint=[
        "Combine `two_inputs` from the lesson with your answer to exercise 2. Each `Input` has the "
        "shape of one row, and here each input gets its own `Dense` layer.",
        'Build the model with `keras.Model({"bill": ..., "flipper": ...}, {"species": ..., '
        '"mass": ...})`. The two output layers have no activation function.',
        'Give `compile` the losses as `{"species": ..., "mass": ...}`. The labels are integers and '
        "the outputs are logits, so the species needs the sparse loss with `from_logits=True`. "
        "Then call `model.fit(inputs, labels, epochs=epochs, verbose=0)`.",
    ],
    if_none="Your function returned None. End it with `return model`.",
)
def two_tasks(answer: Answer) -> Iterator[str]:
    (inputs, labels), (new_inputs, new_labels) = _penguins()

    yield "It returns a model with two named inputs and two named outputs."
    keras.utils.set_random_seed(0)
    model = answer(inputs, labels, 25)
    expect(isinstance(model, keras.Model), "Return the model itself, not the result of `fit`.")
    given = getattr(model, "input", None)
    expect(
        isinstance(given, dict) and set(given) == set(new_inputs),
        'Give `keras.Model` its inputs as a dictionary with the keys "bill" and "flipper".',
    )
    outputs = model(new_inputs)
    _expect_outputs(outputs, "mass")

    yield "Each output depends on both inputs."
    for name, values in new_inputs.items():
        changed = model(new_inputs | {name: -values})
        for key in outputs:
            expect(
                not close(changed[key], outputs[key]),
                f'The output "{key}" does not depend on the input "{name}". Both outputs should '
                "read the hidden layer after `Concatenate`.",
            )

    yield "Each output has the right loss."
    expect(model.compiled, "Compile the model, with a dictionary of losses.")
    species, mass = np.asarray(outputs["species"]), np.asarray(outputs["mass"])
    expect(
        not close(species.sum(axis=1), np.ones(len(species))), "Give logits: remove the softmax."
    )
    # With the predicted mass as its label, only the loss for the species remains.
    species_loss = model.compute_loss(y=new_labels | {"mass": mass}, y_pred=outputs)
    cross_entropy = keras.losses.SparseCategoricalCrossentropy
    expect(
        not close(species_loss, cross_entropy()(new_labels["species"], species)),
        'The loss for "species" treats the logits as probabilities. '
        "Use `keras.losses.SparseCategoricalCrossentropy(from_logits=True)`.",
    )
    expect(
        close(species_loss, cross_entropy(from_logits=True)(new_labels["species"], species)),
        'The loss for "species" should be the sparse cross-entropy, with `from_logits=True`.',
    )
    error = np.mean((mass - new_labels["mass"]) ** 2)
    expect(
        close(model.compute_loss(y=new_labels, y_pred=outputs), species_loss + error),
        'The loss for "mass" should be the mean squared error.',
    )

    yield "On new penguins, both outputs are clearly better than their baselines."
    advice = "Call `fit` with `epochs=epochs`, and use Adam with a learning rate of 0.01."
    accuracy = np.mean(species.argmax(axis=1) == new_labels["species"])
    expect(accuracy > 0.9, f"The accuracy is {accuracy:.0%}, and it should be above 90%. {advice}")
    limit = 0.5 * new_labels["mass"].var()
    expect(
        error < limit,
        f"The mean squared error of the mass is {error:.2f}, and it should be below {limit:.2f}. "
        f'Give the output "mass" no activation function. {advice}',
    )


def _expect_outputs(outputs: dict, quantity: str) -> None:
    named = isinstance(outputs, dict) and set(outputs) == {"species", quantity}
    expect(named, f'The outputs should be a dictionary with the keys "species" and "{quantity}".')
    shapes = outputs["species"].shape[1:] == (3,) and outputs[quantity].shape[1:] == (1,)
    expect(shapes, f'"species" needs three units, and "{quantity}" needs one.')


def _penguins() -> list[tuple[dict, dict]]:
    """Return the inputs and labels of a training set, and of new penguins."""
    birds = load_penguins().dropna(subset="body_mass_g").sample(frac=1, random_state=0)
    train, new = slice(256), slice(256, None)
    raw = birds[["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]].to_numpy("float32")
    features = (raw - raw[train].mean(axis=0)) / raw[train].std(axis=0)
    species = birds["species"].factorize(sort=True)[0]
    mass = birds[["body_mass_g"]].to_numpy("float32") / 1000
    return [
        (
            {"bill": features[rows, :2], "flipper": features[rows, 2:]},
            {"species": species[rows], "mass": mass[rows]},
        )
        for rows in (train, new)
    ]
