import tensorflow as tf


def by_watching(value):
    w = tf.constant(value)
    with tf.GradientTape() as tape:
        tape.watch(w)
        cube = w * w * w
    return float(tape.gradient(cube, w))


RIGHT = {"centring": [lambda t: t.numpy() - t.numpy().mean(0)], "tape": [by_watching]}
WRONG = {
    "centring": [
        (lambda t: t, "unchanged"),
        (lambda t: t - tf.reduce_mean(t), "all cells"),
        (lambda t: t - tf.reduce_mean(t, axis=1), "rows' means"),
        (lambda t: tf.reduce_mean(t, axis=0), "same shape"),
    ],
    "tape": [
        (lambda v: None, "did not see"),
        (lambda v: v**3, "cube itself"),
        (lambda v: 2 * v, "12"),
    ],
}
