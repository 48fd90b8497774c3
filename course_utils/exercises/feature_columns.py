"""Exercises of lesson 04."""

from collections.abc import Callable, Iterator
from functools import partial

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from keras import layers

from course_utils.datasets import load_adult
from course_utils.exercises import Answer, Wrong, close, describe, exercise, expect


def pressure_buckets() -> keras.Layer:
    return layers.Discretization([120, 140], output_mode="one_hot")


@exercise(pressure_buckets, hint="Three buckets need two boundaries. Remember `output_mode`.")
def buckets(answer: Answer) -> None:
    layer = answer()
    expect(callable(layer), "Return the layer itself, without calling it on data.")
    got = np.asarray(layer(tf.constant([[90.0], [119.5], [120.0], [139.5], [140.0], [200.0]])))
    expect(got.shape[-1] != 1, 'The layer returns bucket indices. Use `output_mode="one_hot"`.')
    expect(got.shape[-1] == 3, f"That makes {got.shape[-1]} buckets. Three need two boundaries.")
    expect(
        close(got.reshape(6, 3), np.eye(3)[[0, 0, 1, 1, 2, 2]]),
        "A value near 120 or 140 is in the wrong bucket. "
        "A boundary belongs to the bucket above it.",
    )


def word_lookup(training_words: tf.Tensor) -> keras.Layer:
    lookup = layers.StringLookup(output_mode="one_hot")
    lookup.adapt(training_words)
    return lookup


@exercise(
    word_lookup,
    hint='"OOV" stands for "out of vocabulary". How many indices does this layer reserve?',
)
def unknown_words(answer: Answer) -> None:
    layer = answer(tf.constant([["up"], ["flat"], ["down"], ["up"]]))
    expect(callable(layer), "Return the layer itself, without calling it on data.")
    try:
        got = np.asarray(layer(tf.constant([["up"], ["flat"], ["down"], ["sideways"]])))
    except tf.errors.InvalidArgumentError:
        raise Wrong('The new category "sideways" makes the layer raise an error.') from None
    expect(got.shape[-1] > 1 and close(got[:3].sum(-1), [1] * 3), "Keep the output one-hot.")
    distinct = len(np.unique(got, axis=0)) == 4
    expect(distinct, "Each training category needs its own index, and new ones need another.")


def small_space() -> keras.utils.FeatureSpace:
    feature_types = {"cholesterol": "float_normalized", "chest_pain": "string_categorical"}
    return keras.utils.FeatureSpace(feature_types)


@exercise(
    small_space, hint="Give it a dictionary like `feature_types`, with only these two columns."
)
def feature_space(answer: Answer) -> None:
    space = answer()
    expect(isinstance(space, keras.utils.FeatureSpace), "Return a `keras.utils.FeatureSpace`.")
    columns = {
        "cholesterol": tf.constant([[200.0], [300.0]]),
        "chest_pain": tf.constant([["typical ang"], ["non-anginal"]]),
    }
    expect(set(space.features) == set(columns), "Describe only `cholesterol` and `chest_pain`.")
    space.adapt(tf.data.Dataset.from_tensors(columns))
    got = np.asarray(space(columns))
    expect(any(close(column, [-1, 1]) for column in got.T), "`cholesterol` is not standardised.")
    expect(got.shape == (2, 4), "`chest_pain` should be one-hot, from a vocabulary.")


def train_income_model(columns: dict, labels: np.ndarray) -> keras.Model:
    inputs, parts = {}, []
    for name, values in columns.items():
        inputs[name] = keras.Input((1,), dtype=values.dtype.name, name=name)
        if values.dtype == tf.float32:
            layer = layers.Normalization()
        else:
            layer = layers.StringLookup(output_mode="int" if name == "occupation" else "one_hot")
        layer.adapt(values)
        encoded = layer(inputs[name])
        if name == "occupation":
            encoded = layers.Flatten()(layers.Embedding(layer.vocabulary_size(), 4)(encoded))
        parts.append(encoded)

    hidden = layers.Dense(32, activation="relu")(layers.Concatenate()(parts))
    model = keras.Model(inputs, layers.Dense(1, activation="sigmoid")(hidden))
    model.compile(keras.optimizers.Adam(0.01), "binary_crossentropy")
    model.fit(columns, labels, batch_size=64, epochs=5, verbose=0)
    return model


@exercise(
    train_income_model,
    hint=[
        "Make a dictionary with one `keras.Input((1,), dtype=..., name=name)` for each column. "
        'The dtype is `"float32"` or `"string"`.',
        "For each numerical column, adapt a `Normalization` layer on `columns[name]`, and call it "
        'on the input. Do the same with `StringLookup(output_mode="one_hot")` for `education` and '
        "`marital_status`.",
        "For `occupation`, use a `StringLookup` that returns indices, then "
        "`Embedding(lookup.vocabulary_size(), 4)`, then `Flatten`.",
        "`Concatenate` the six results, and add a hidden layer and one sigmoid neuron. Build "
        "`keras.Model(inputs, output)`, compile it with binary cross-entropy, and call "
        "`fit(columns, labels, ...)`.",
    ],
)
def adult_model(answer: Answer) -> Iterator[str]:
    people = load_adult().fillna({"occupation": "missing"}).sample(8000, random_state=0)
    labels = (people["income"] == ">50K").to_numpy(int)
    test_columns = _adult_columns(people[4000:])

    yield "The function returns a Keras model"
    model = answer(_adult_columns(people[:4000]), labels[:4000])
    expect(isinstance(model, keras.Model), "Return the model itself, not the result of `fit`.")

    yield "The model takes raw columns, and returns probabilities"
    probabilities = _predict(model, test_columns, "Give it one named input for each column.")
    expect(
        probabilities.shape == (4000, 1) and np.all(abs(probabilities - 0.5) <= 0.5),
        "The output must be one probability for each row. End the model with one sigmoid neuron.",
    )

    yield "It encodes the numerical columns"
    features = _dense_features(model, test_columns)
    for name in ["age", "hours_per_week", "capital_gain"]:
        expect(
            not any(close(feature, test_columns[name][:, 0]) for feature in features),
            f"The raw values of `{name}` reach a `Dense` layer. Standardise them with a "
            "`Normalization` layer, and remember to call its `adapt`.",
        )

    yield "It uses all six columns"
    for name, values in test_columns.items():
        changed = model(test_columns | {name: values[::-1]})
        expect(not close(changed, probabilities, 1e-6), f"`{name}` has no effect on the output.")

    yield "It accepts categories that it has never seen"
    for name in ["education", "marital_status", "occupation"]:
        unseen = test_columns | {name: tf.fill((4000, 1), "something new")}
        advice = f"`{name}` needs an OOV index, and an embedding needs a row for that index."
        _predict(model, unseen, advice)

    yield "It has an embedding"
    expect(_has_embedding(model), "Encode `occupation` with a lookup and an `Embedding` layer.")

    yield "It reaches 82% accuracy on the test rows"
    accuracy = np.mean((probabilities[:, 0] > 0.5) == labels[4000:])
    expect(
        accuracy >= 0.82,
        f"The accuracy is {accuracy:.1%}. Did you call `adapt` on every lookup, and `fit` on the "
        "model? Are all three numerical columns standardised or bucketized?",
    )


def _adult_columns(people: pd.DataFrame) -> dict[str, tf.Tensor]:
    dtypes = dict.fromkeys(["age", "hours_per_week", "capital_gain"], "float32")
    dtypes |= dict.fromkeys(["education", "marital_status", "occupation"], "string")
    return {name: tf.constant(list(people[name]), dtype)[:, None] for name, dtype in dtypes.items()}


def _predict(model: keras.Model, columns: dict, advice: str) -> np.ndarray:
    try:
        return np.asarray(model(columns))
    except (ValueError, tf.errors.OpError) as error:
        raise Wrong(f"The model stopped with an error. {advice} {describe(error)}") from error


def _dense_features(model: keras.Model, columns: dict) -> list[np.ndarray]:
    """Return each feature that a `Dense` layer reads, unless it is inside a custom layer."""
    features: list[np.ndarray] = []

    def record(call: Callable, inputs: tf.Tensor, **options: object) -> tf.Tensor:
        features.extend(np.reshape(inputs, (len(inputs), -1)).T)
        return call(inputs, **options)

    dense_layers = set(_dense_layers(model))
    for layer in dense_layers:
        layer.call = partial(record, layer.call)
    model(columns)
    for layer in dense_layers:
        del layer.call
    return features


def _dense_layers(layer: keras.Layer) -> Iterator[keras.Layer]:
    if isinstance(layer, layers.Dense):
        yield layer
    for inner in getattr(layer, "layers", []):
        yield from _dense_layers(inner)


def _has_embedding(layer: keras.Layer) -> bool:
    return any(weight.name == "embeddings" for weight in layer.trainable_weights)
