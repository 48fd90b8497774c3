import random

import keras
import numpy as np
import tensorflow as tf


def recompiled(path, keep_optimizer):
    network = keras.saving.load_model(path)
    network.compile(network.optimizer if keep_optimizer else keras.optimizers.Adam(0.03), "mse")
    return network


def default(path):
    return tf.saved_model.load(str(path)).signatures["serving_default"]


def inputs(path):
    return default(path).structured_input_signature[1]


RIGHT = {
    "resuming": [keras.models.load_model, lambda path: recompiled(path, keep_optimizer=True)],
    "shuffling": [
        lambda n, seed, epoch: random.Random(f"{seed} {epoch}").sample(range(n), n),
        lambda n, seed, epoch: tf.argsort(tf.random.stateless_uniform([n], [seed, epoch])),
    ],
    "signature": [lambda p: {name for name, s in inputs(p).items() if s.dtype.name == "string"}],
}
WRONG = {
    "resuming": [
        (lambda path: recompiled(path, keep_optimizer=False), "has lost"),
        (lambda path: keras.saving.load_model(path, compile=False), "no optimizer"),
        (lambda path: keras.models.clone_model(keras.saving.load_model(path)), "weights"),
    ],
    "shuffling": [
        (lambda n, seed, epoch: np.random.permutation(n), "another order"),
        (lambda n, seed, epoch: np.random.default_rng(seed).permutation(n), "Use `epoch`"),
        (lambda n, seed, epoch: np.random.default_rng(epoch).permutation(n), "Use `seed`"),
        (lambda n, seed, epoch: np.random.default_rng(seed + epoch).permutation(n), "Do not add"),
        (lambda n, seed, epoch: np.random.default_rng(seed).integers(n, size=n), "exactly once"),
        (lambda n, seed, epoch: np.random.default_rng(seed).shuffle(np.arange(n)), "in place"),
        (lambda n, seed, epoch: np.random.default_rng([seed, epoch]), "as a list or"),
    ],
    "signature": [
        (inputs, "a numerical input"),
        (lambda path: default(path).structured_outputs, "an output"),
        (lambda path: ["job"], "all the string inputs"),
        (lambda path: 2, "in a list"),
    ],
}
