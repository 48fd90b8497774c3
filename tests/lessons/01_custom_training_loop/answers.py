import keras
import tensorflow as tf
from keras.layers import Dense, ReLU


def stack(width, *layers):
    return lambda: keras.Sequential([keras.Input((width,)), *(make() for make in layers)])


def hidden():
    return Dense(16, "relu")


RIGHT = {
    "other_survey": [lambda: keras.Sequential([Dense(16), ReLU(), Dense(5)])],
    "sgd": [lambda w, g, rate: tuple(w[i].numpy() - g[i].numpy() * rate for i in range(len(w)))],
    "new_birds": [lambda net, b, m, s: list(tf.nn.softmax(net((b - m) / s)).numpy().argmax(-1))],
}
WRONG = {
    "other_survey": [
        (stack(4, hidden, lambda: Dense(5)), "takes 4 features"),
        (stack(6, hidden, lambda: Dense(3)), "five species"),
        (stack(6, hidden, lambda: Dense(5, "softmax")), "no activation"),
        (stack(6, hidden, hidden, lambda: Dense(5)), "one hidden layer"),
        (stack(6, lambda: Dense(16), lambda: Dense(5)), "relu"),
    ],
    "sgd": [
        (lambda w, g, rate: [w[i] + rate * g[i] for i in (0, 1)], "uphill"),
        (lambda w, g, rate: [w[i] - g[i] for i in (0, 1)], "Multiply"),
        (lambda w, g, rate: [w[i] - 0.1 * g[i] for i in (0, 1)], "`learning_rate` times"),
    ],
    "new_birds": [
        (lambda net, b, m, s: tf.argmax(net((b - m) / b.std(0)), 1), "company"),
        (lambda net, b, m, s: tf.argmax(net(b), 1), "Subtract `mean`"),
        (lambda net, b, m, s: net((b - m) / s), "one class number"),
    ],
}
