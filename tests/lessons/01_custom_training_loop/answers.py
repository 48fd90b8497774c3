import keras
import numpy as np
import tensorflow as tf
from keras.layers import Dense, ReLU


def stack(width, *layers):
    return lambda: keras.Sequential([keras.Input((width,)), *(make() for make in layers)])


def hidden():
    return Dense(16, "relu")


def regressor(mistake=None):
    """A right answer that shuffles with NumPy, unless `mistake` names one to make."""

    def train_regressor(x, y, epochs):
        scale = (x.mean(0), x.std(0)) if mistake != "raw" else (0, 1)
        model = keras.Sequential([keras.Input((7,)), hidden(), Dense(1)])
        targets = y if mistake == "broadcast" else y[:, None]

        @tf.function
        def step(inputs, targets):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(model(inputs) - targets))
            for weight, slope in zip(
                model.weights, tape.gradient(loss, model.weights), strict=True
            ):
                weight.assign_sub(0.003 * slope * (mistake != "no update"))
            return loss

        seen, losses = [], []
        for _ in range(epochs):
            order = np.arange(len(x)) if mistake == "sorted" else np.random.permutation(len(x))
            seen = seen if mistake == "no reset" else []
            for rows in order.reshape(-1, 32):
                seen.append(step((x[rows] - scale[0]) / scale[1], targets[rows]))
            losses.append(np.mean(seen))

        def predict(new):
            used = {"own mean": (new.mean(0), new.std(0)), "raw inference": (0, 1)}
            mean, std = used.get(mistake, scale)
            outputs = model.predict((new - mean) / std, verbose=0)
            return outputs if mistake == "column" else tf.squeeze(outputs)

        return predict, np.array(losses)

    return train_regressor


def with_fit(x, y, epochs):
    model = keras.Sequential([Dense(1)])
    model.compile("adam", "mse")
    losses = model.fit(x, y, epochs=epochs, verbose=0).history["loss"]
    return lambda new: model(new)[:, 0], losses


RIGHT = {
    "regression_loop": [regressor()],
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
        (lambda w, g, rate: [w[i] + rate * g[i] for i in (0, 1)], "increases the loss"),
        (lambda w, g, rate: w[0] - rate * g[0], "Return a list"),
        (lambda w, g, rate: rate, "Return a list"),
        (lambda w, g, rate: [w[i] - g[i] for i in (0, 1)], "Multiply"),
        (lambda w, g, rate: [w[i] - 0.1 * g[i] for i in (0, 1)], "`learning_rate` times"),
    ],
    "new_birds": [
        (lambda net, b, m, s: tf.argmax(net((b - m) / b.std(0)), 1), "the other birds"),
        (lambda net, b, m, s: tf.argmax(net(b), 1), "Subtract `mean`"),
        (lambda net, b, m, s: net((b - m) / s), "one class number"),
    ],
    "regression_loop": [
        (with_fit, "Write the loop yourself"),
        (lambda x, y, epochs: [1.0] * epochs, "Return `predict, losses`"),
        (regressor("raw"), "Standardise the features"),
        (regressor("no update"), "hardly changes"),
        (regressor("column"), "shape (1000, 1)"),
        (regressor("own mean"), "depends on the other rows"),
        (regressor("raw inference"), "Standardise `new_features`"),
        (regressor("sorted"), "huffle all the rows"),
        (regressor("broadcast"), "broadcast to (32, 32)"),
        (regressor("no reset"), "reset the metric"),
    ],
}
