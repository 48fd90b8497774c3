"""Exercises of lesson 00."""

import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect


def centre(table: tf.Tensor) -> tf.Tensor:
    return table - tf.reduce_mean(table, axis=0)


@exercise(centre, hint="`tf.reduce_mean` with the right `axis` gives one mean for each column.")
def centring(answer: Answer) -> None:
    # Square first, so that the wrong axis gives a wrong result to explain, and not a shape error.
    for rows in ([[1, 10], [5, 30]], [[1, 2, 9], [3, 8, 4], [8, 2, 2], [0, 0, 1]]):
        table = np.array(rows, "float32")
        got, by_row = answer(tf.constant(table)), table.mean(axis=1)
        expect(np.shape(got) == table.shape, "Return a table of the same shape as `table`.")
        expect(not close(got, table), "That is the table unchanged. Subtract the columns' means.")
        expect(
            not close(got, table - table.mean()), "That is the mean of all cells: name an `axis`."
        )
        took_rows = close(got, table - by_row[:, None]) or close(table[0] - got[0], by_row)
        expect(not took_rows, "Those are the rows' means. The axis you name is the one that goes.")
        expect(close(got, table - table.mean(axis=0)), "Subtract each column's mean from it.")


def slope_of_cube(value: float) -> tf.Tensor:
    w = tf.Variable(value)
    with tf.GradientTape() as tape:
        cube = w**3
    return tape.gradient(cube, w)


@exercise(
    slope_of_cube,
    hint="The tape records only what is computed inside its `with` block.",
    if_none="The gradient is None: the tape did not see the cube being computed.",
)
def tape(answer: Answer) -> None:
    for value in (2.0, -1.5):
        got = answer(value)
        expect(not close(got, value**3), "That is the cube itself. Return its gradient.")
        expect(close(got, 3 * value**2), f"At {value} the gradient of the cube is {3 * value**2}.")
