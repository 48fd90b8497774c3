"""Exercises of lesson 01."""

import keras
import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect


def survey_network() -> keras.Model:
    return keras.Sequential(
        [keras.Input(shape=(6,)), keras.layers.Dense(16, activation="relu"), keras.layers.Dense(5)]
    )


@exercise(
    survey_network,
    hint="Copy `build_network`. The input's shape is the number of features, and the last layer "
    "has one unit for each species.",
)
def other_survey(answer: Answer) -> None:
    network = answer()
    expect(isinstance(network, keras.Model), "Return the network itself, a `keras.Sequential`.")
    width = network.inputs[0].shape[-1] if network.built else 6
    expect(width == 6, f"The network takes {width} features, but the survey measured six.")
    birds = np.random.default_rng(0).normal(size=(20, 6)).astype("float32")
    logits = np.asarray(network(birds))
    expect(logits.shape == (20, 5), "The last layer needs one unit for each of the five species.")
    expect(logits.min() < 0, "Logits can be negative: give the last layer no activation.")
    expect(network.count_params() == 197, "Use exactly one hidden layer, with 16 units.")
    # An untrained network has no biases yet, so with ReLU it scales up but does not mirror.
    is_relu = close(network(2 * birds), 2 * logits) and not close(network(-birds), -logits)
    expect(is_relu, 'The hidden layer needs `activation="relu"`.')


def descend(weights: list, gradients: list, learning_rate: float) -> list:
    pairs = zip(weights, gradients, strict=True)
    return [weight - learning_rate * gradient for weight, gradient in pairs]


@exercise(
    descend, hint="`zip` pairs each weight with its gradient. Apply the formula to each pair."
)
def sgd(answer: Answer) -> None:
    weights = [np.array([[1, 2], [3, 4]], "float32"), np.array([1, -1], "float32")]
    gradients = [np.array([[2, 0], [-4, 1]], "float32"), np.array([-3, 5], "float32")]
    for rate in (0.1, 0.5):
        got = list(answer([*map(tf.constant, weights)], [*map(tf.constant, gradients)], rate))
        expect(len(got) == 2, "Return a list with one new tensor for each tensor in `weights`.")
        uphill, unscaled = descend(weights, gradients, -rate), descend(weights, gradients, 1)
        expect(not close(got[1], uphill[1]), "That goes uphill: subtract the gradient.")
        expect(not close(got[1], unscaled[1]), "Multiply the gradient by `learning_rate`.")
        expect(
            all(map(close, got, descend(weights, gradients, rate))),
            "Each new weight should be the old one, minus `learning_rate` times its gradient.",
        )


def identify(
    network: keras.Model, birds: np.ndarray, mean: np.ndarray, spread: np.ndarray
) -> tf.Tensor:
    sizes = (birds - mean) / spread
    return tf.argmax(network(sizes), axis=1)


@exercise(
    identify, hint="Two of the four arguments are never used. Whose mean does the network know?"
)
def new_birds(answer: Answer) -> None:
    network = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3, use_bias=False)])
    network.set_weights([np.eye(4, 3)])
    mean, spread = np.array([44, 17, 200, 4200], "float32"), np.array([5, 2, 14, 800], "float32")
    sizes = np.random.default_rng(0).normal([0, 0, 1, 1], [2, 0.5, 1, 1], size=(60, 4))
    birds = (mean + spread * sizes).astype("float32")
    got = answer(network, birds, mean, spread)
    expect(np.shape(got) == (60,), "Return one class number a bird: take argmax with `axis=1`.")
    alike = np.argsort(sizes[:, 0])[-20:]
    among_others = answer(network, birds[alike], mean, spread)
    expect(
        close(among_others, np.asarray(got)[alike]),
        "A bird's species changes with the company it arrives in. What is it being scaled by?",
    )
    expect(close(got, sizes[:, :3].argmax(1)), "Subtract `mean`, and then divide by `spread`.")
