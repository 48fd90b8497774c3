import tensorflow as tf


def by_watching(value):
    w = tf.constant(value)
    with tf.GradientTape() as tape:
        tape.watch(w)
        cube = w * w * w
    return float(tape.gradient(cube, w))


def of_a_constant(value):
    w = tf.constant(value)
    with tf.GradientTape() as tape:
        cube = w**3
    return tape.gradient(cube, w)


def line(centre=True, reduce=tf.reduce_mean, signs=(1, 1), shift=1, start=0.0):
    """A right answer with both weights in one variable. Each option plants a mistake."""

    def fit_line(x, y, rate, steps):
        middle = x.numpy().mean() * centre
        both, losses = tf.Variable([start, start]), []
        for _ in range(steps):
            with tf.GradientTape() as tape:
                losses.append(reduce(tf.square(y - both[0] * (x - middle) - both[1])))
            both.assign(both - rate * tape.gradient(losses[-1], both) * signs)
        return [both[0], both[1] - shift * both[0] * middle, losses]

    return fit_line


RIGHT = {
    "centring": [lambda t: t.numpy() - t.numpy().mean(0)],
    "tape": [by_watching],
    "line_fitting": [line()],
}
WRONG = {
    "centring": [
        (lambda t: t, "unchanged"),
        (lambda t: t - tf.reduce_mean(t), "all elements"),
        (lambda t: t - tf.reduce_mean(t, axis=1), "rows' means"),
        (lambda t: tf.reduce_mean(t, axis=0), "same shape"),
    ],
    "tape": [
        (of_a_constant, "The gradient is None"),
        (lambda v: v**3, "cube itself"),
        (lambda v: 2 * v, "12"),
    ],
    "line_fitting": [
        (lambda *given: line()(*given)[:2], "three things"),
        (lambda x, y, rate, steps: line()(x, y, rate, 10), "a list of 3 losses"),
        (line(reduce=tf.reduce_sum), "sum of the squared errors"),
        (line(start=1.0), "Start both variables at 0.0"),
        (line(signs=(-1, -1)), "assign_sub"),
        (line(signs=(1, 0)), "both the weight and the bias"),
        (lambda x, y, rate, steps: line()(x, y, 0.05, steps), "`learning_rate` times"),
        (line(centre=False), "Subtract the mean"),
        (line(shift=0), "That is the bias"),
        (line(shift=-1), "at `x = 0`"),
    ],
}
