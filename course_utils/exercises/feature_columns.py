"""Exercises of lesson 04."""

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from course_utils.exercises import Answer, Wrong, close, exercise, expect


def pressure_buckets() -> keras.Layer:
    return layers.Discretization([120, 140], output_mode="one_hot")


@exercise(pressure_buckets, hint="Three buckets need two edges. Remember `output_mode`.")
def buckets(answer: Answer) -> None:
    layer = answer()
    expect(callable(layer), "Return the layer itself, without calling it on data.")
    got = np.asarray(layer(tf.constant([[90.0], [119.5], [120.0], [139.5], [140.0], [200.0]])))
    expect(got.shape[-1] != 1, 'Those are bucket numbers. Ask for `output_mode="one_hot"`.')
    expect(got.shape[-1] == 3, f"That makes {got.shape[-1]} buckets. Three need two edges.")
    expect(
        close(got.reshape(6, 3), np.eye(3)[[0, 0, 1, 1, 2, 2]]),
        "A value near 120 or 140 is in the wrong bucket. An edge is the first value of its bucket.",
    )


def word_lookup(training_words: tf.Tensor) -> keras.Layer:
    lookup = layers.StringLookup(output_mode="one_hot")
    lookup.adapt(training_words)
    return lookup


@exercise(
    word_lookup,
    hint='"OOV" stands for "out of vocabulary". How many positions does the layer keep for that?',
)
def unknown_words(answer: Answer) -> None:
    layer = answer(tf.constant([["up"], ["flat"], ["down"], ["up"]]))
    try:
        got = np.asarray(layer(tf.constant([["up"], ["flat"], ["down"], ["sideways"]])))
    except tf.errors.InvalidArgumentError:
        raise Wrong('The new word "sideways" makes the layer raise an error.') from None
    expect(got.shape[-1] > 1 and close(got[:3].sum(-1), [1] * 3), "Keep the output one-hot.")
    distinct = len(np.unique(got, axis=0)) == 4
    expect(distinct, "Each training word needs a position of its own, apart from new words.")


def small_space() -> keras.utils.FeatureSpace:
    kinds = {"cholesterol": "float_normalized", "chest_pain": "string_categorical"}
    return keras.utils.FeatureSpace(kinds)


@exercise(
    small_space, hint="Give it a dictionary from the two names to their kinds, as in `kinds`."
)
def feature_space(answer: Answer) -> None:
    space = answer()
    expect(isinstance(space, keras.utils.FeatureSpace), "Return a `keras.utils.FeatureSpace`.")
    columns = {
        "cholesterol": tf.constant([[200.0], [300.0]]),
        "chest_pain": tf.constant([["typical ang"], ["non-anginal"]]),
    }
    expect(set(space.features) == set(columns), "Describe `cholesterol` and `chest_pain`, only.")
    space.adapt(tf.data.Dataset.from_tensors(columns))
    got = np.asarray(space(columns))
    expect(any(close(column, [-1, 1]) for column in got.T), "`cholesterol` is not standardised.")
    expect(got.shape == (2, 4), "`chest_pain` should be one-hot, from a vocabulary.")
