"""Exercises of lesson 00."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from course_utils.datasets import load_iris
from course_utils.exercises import Answer, close, exercise, expect


def centre(table: tf.Tensor) -> tf.Tensor:
    return table - tf.reduce_mean(table, axis=0)


@exercise(centre, hint="`tf.reduce_mean` with the right `axis` gives one mean for each column.")
def centring(answer: Answer) -> None:
    # Square first, so that the wrong axis gives a wrong result to explain, and not a shape error.
    for rows in ([[1, 10], [5, 30]], [[1, 2, 9], [3, 8, 4], [8, 2, 2], [0, 0, 1]]):
        table = np.array(rows, "float32")
        got, by_row = answer(tf.constant(table)), table.mean(axis=1)
        expect(np.shape(got) == table.shape, "Return a tensor of the same shape as `table`.")
        expect(not close(got, table), "That is the table unchanged. Subtract the columns' means.")
        expect(
            not close(got, table - table.mean()),
            "You subtracted the mean of all elements. Give `tf.reduce_mean` an `axis`.",
        )
        took_rows = close(got, table - by_row[:, None]) or close(table[0] - got[0], by_row)
        expect(
            not took_rows,
            "You subtracted the rows' means. The axis that you name is the one that is removed.",
        )
        expect(
            close(got, table - table.mean(axis=0)), "Subtract each column's mean from that column."
        )


def slope_of_cube(value: float) -> tf.Tensor:
    w = tf.Variable(value)
    with tf.GradientTape() as tape:
        cube = w**3
    return tape.gradient(cube, w)


@exercise(
    slope_of_cube,
    hint="The tape records only what is computed inside its `with` block.",
    if_none="The gradient is None: the tape did not record the calculation of the cube.",
)
def tape(answer: Answer) -> None:
    for value in (2.0, -1.5):
        got = answer(value)
        expect(not close(got, value**3), "That is the cube itself. Return its gradient.")
        expect(
            close(got, 3 * value**2),
            f"At {value} the gradient of the cube is {3 * value**2}, as a single number.",
        )


def fit_line(x: tf.Tensor, y: tf.Tensor, learning_rate: float, steps: int) -> tuple:
    mean_x = tf.reduce_mean(x)
    centred_x = x - mean_x
    weight, bias = tf.Variable(0.0), tf.Variable(0.0)
    losses = []
    for _ in range(steps):
        with tf.GradientTape() as tape:
            predictions = weight * centred_x + bias
            loss = tf.reduce_mean((predictions - y) ** 2)
        weight_gradient, bias_gradient = tape.gradient(loss, [weight, bias])
        weight.assign_sub(learning_rate * weight_gradient)
        bias.assign_sub(learning_rate * bias_gradient)
        losses.append(float(loss))
    intercept = bias - weight * mean_x
    return float(weight), float(intercept), losses


@exercise(
    fit_line,
    hint=[
        'Start from the loop in "Train two weights on all examples". Create the two variables and '
        "an empty list before the loop, inside your function.",
        "Compute the predictions and `tf.reduce_mean((predictions - y) ** 2)` inside the tape's "
        "`with` block. After the block, get both gradients, update each variable with "
        "`assign_sub`, and append `float(loss)` to the list.",
        "The model is `weight * (x - mean_x) + bias`. Put `x = 0` into that to get the intercept.",
    ],
    if_none="Your function returned None. End it with `return weight, intercept, losses`.",
)
def line_fitting(answer: Answer) -> Iterator[str]:
    x, y = load_iris()[["petal_length_cm", "petal_width_cm"]].to_numpy("float32").T
    centred = x - x.mean()  # on this feature, an answer's own centring changes nothing

    yield "It returns a weight, an intercept, and one loss for each step."
    losses = _line_of(answer, centred, y, 0.05, 3)[2]

    yield "The first loss is the mean squared error of a model whose variables are 0."
    expect(
        not close(losses[0], np.sum(y**2)), "That is the sum of the squared errors. Use the mean."
    )
    expect(
        close(losses[0], np.mean(y**2)),
        f"The first loss should be {np.mean(y**2):.3f}, but it is {losses[0]:.3f}. Start both "
        "variables at 0.0, square the errors, and record the loss from before the update.",
    )

    yield "One step moves both variables against their gradients."
    gradients = -2 * np.array([np.mean(centred * y), np.mean(y)])
    for rate in (0.05, 0.02):
        weight, bias, _ = _line_of(answer, centred, y, rate, 1)
        expect(not close([weight, bias], rate * gradients), "Subtract the step: `assign_sub`.")
        expect(not close(weight, 0) and not close(bias, 0), "Update both the weight and the bias.")
        expect(
            close([weight, bias], -rate * gradients),
            "Subtract `learning_rate` times each variable's own gradient from that variable, and "
            "return the weight before the intercept.",
        )

    yield "Many steps reach the best line, even if x is not centred."
    best_weight, best_intercept = np.polyfit(x, y, deg=1)
    weight, intercept, losses = _line_of(answer, x, y, 0.1, 60)
    expect(
        close(weight, best_weight, 0.002),
        f"The weight should reach {best_weight:.3f}, but it is {weight:.3g}. Subtract the mean "
        "from `x` before the loop, and create the variables only once.",
    )
    best_loss = np.mean((best_weight * x + best_intercept - y) ** 2)
    expect(close(losses[-1], best_loss, 0.002), "Append each step's own loss to the list.")

    yield "The intercept belongs to the original x."
    expect(
        not close(intercept, y.mean(), 0.002),
        "That is the bias, which is the prediction at the mean of `x`. Return the prediction at 0.",
    )
    expect(
        close(intercept, best_intercept, 0.002),
        f"The intercept should be {best_intercept:.3f}, but it is {intercept:.3f}. What does "
        "`weight * (x - mean_x) + bias` give at `x = 0`?",
    )


def _line_of(
    answer: Answer, x: np.ndarray, y: np.ndarray, rate: float, steps: int
) -> tuple[float, float, np.ndarray]:
    got = answer(tf.constant(x), tf.constant(y), rate, steps)
    is_triple = isinstance(got, tuple | list) and len(got) == 3
    expect(is_triple, "Return three things: `weight, intercept, losses`.")
    weight, intercept, losses = (np.asarray(item, float) for item in got)
    expect(weight.size == intercept.size == 1, "The weight and the intercept are single numbers.")
    expect(losses.shape == (steps,), f"With `steps={steps}`, return a list of {steps} losses.")
    return weight.item(), intercept.item(), losses
