import keras
import numpy as np
from keras.layers import Dense


class Built(keras.Model):
    def build(self, shape):
        self.chain = [Dense(8, "relu"), Dense(3)]

    def call(self, sizes):
        return self.chain[1](self.chain[0](sizes))


class HalfMended(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = Dense(8, "relu")

    def call(self, sizes):
        return Dense(3)(self.hidden(sizes))


def model(outputs):
    def build():
        sizes = keras.Input((4,))
        return keras.Model(sizes, outputs(sizes, Dense(5, "tanh")(sizes)))

    return build


RIGHT = {
    "subclassing": [Built],
    "branching": [model(lambda x, h: {"height": Dense(1)(h), "species": Dense(3)(h)})],
    "counting": [lambda w: np.dot(np.array(w[:-1]) + 1, w[1:])],
}
WRONG = {
    "subclassing": [
        (HalfMended, "made anew"),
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
    ],
}
