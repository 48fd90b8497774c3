import keras
import numpy as np
import tensorflow as tf
from keras.layers import Dense


class Built(keras.Model):
    def build(self, shape):
        self.chain = [Dense(8, "relu"), Dense(3)]

    def call(self, features):
        return self.chain[1](self.chain[0](features))


class HalfFixed(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = Dense(8, "relu")

    def call(self, features):
        return Dense(3)(self.hidden(features))


def model(outputs):
    def build():
        features = keras.Input((4,))
        return keras.Model(features, outputs(features, Dense(5, "tanh")(features)))

    return build


def two_tasks(mistake=None):
    """A right answer with unnamed layers and a data set, unless `mistake` names one to make."""

    def train_two_tasks(inputs, labels, epochs):
        given = {name: keras.Input(values.shape[1:]) for name, values in inputs.items()}
        parts = [Dense(8, "relu")(part) for part in given.values()]
        hidden = Dense(16, "relu")(keras.ops.concatenate(parts, axis=1))
        mass = Dense(1)(parts[1] if mistake == "one branch" else hidden)
        species = Dense(3, "softmax" if mistake == "softmax" else None)(hidden)
        given = list(given.values()) if mistake == "list" else given
        model = keras.Model(given, {"mass": mass, "species": species})
        entropy = keras.losses.SparseCategoricalCrossentropy(from_logits=mistake != "no logits")
        losses = {"mass": "mae" if mistake == "absolute error" else "mse", "species": entropy}
        model.compile(keras.optimizers.Adam(0.01), losses)
        if not mistake:  # the check finds each mistake without training
            batches = tf.data.Dataset.from_tensor_slices((inputs, labels)).shuffle(999).batch(32)
            model.fit(batches, epochs=epochs, shuffle=False, verbose=0)
        return model

    return train_two_tasks


RIGHT = {
    "two_tasks": [two_tasks()],
    "subclassing": [Built],
    "branching": [model(lambda x, h: {"height": Dense(1)(h), "species": Dense(3)(h)})],
    "counting": [lambda w: np.dot(np.array(w[:-1]) + 1, w[1:])],
}
WRONG = {
    "subclassing": [
        (HalfFixed, "still creates a layer"),
        (lambda: Built, "an instance"),
        (lambda: keras.Sequential([Dense(3)]), "both layers"),
    ],
    "branching": [
        (model(lambda x, h: [Dense(3)(h), Dense(1)(h)]), "dictionary"),
        (model(lambda x, h: {"species": Dense(3)(h), "height": Dense(1)(x)}), "share no weights"),
        (model(lambda x, h: {"species": (s := Dense(3)(h)), "height": Dense(1)(s)}), "the other"),
    ],
    "counting": [
        (lambda w: np.dot(w[:-1], w[1:]), "also has a bias"),
        (lambda w: np.dot(w[:-1], w[1:]) + sum(w), "the input has none"),
        (lambda w: 235, "there are 12"),
        (lambda w: np.array(w[:-1]) * w[1:] + w[1:], "one number"),
    ],
    "two_tasks": [
        (lambda *given: keras.callbacks.History(), "not the result of `fit`"),
        (two_tasks("list"), "inputs as a dictionary"),
        (two_tasks("one branch"), '"mass" does not depend on the input "bill"'),
        (two_tasks("softmax"), "remove the softmax"),
        (two_tasks("no logits"), '"species" treats the logits as probabilities'),
        (two_tasks("absolute error"), '"mass" should be the mean squared error'),
        (two_tasks("no fit"), "Call `fit`"),
    ],
}
