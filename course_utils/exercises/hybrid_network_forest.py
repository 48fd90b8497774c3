"""Exercises of lesson 07."""

from collections.abc import Callable

import keras
import numpy as np
import pandas as pd
import ydf

from course_utils.exercises import Answer, close, exercise, expect


def up_to(network: keras.Model, layer_name: str) -> keras.Model:
    return keras.Model(network.input, network.get_layer(layer_name).output)


@exercise(
    up_to,
    hint="`keras.Model(inputs, outputs)` joins any two points of a network. "
    "`network.get_layer(name)` finds a layer, and a layer has an `output`.",
)
def cut(answer: Answer) -> None:
    layers = [keras.layers.Dense(units, name=f"of_{units}") for units in (6, 5, 2)]
    inputs = keras.Input((3,))
    network = keras.Model(inputs, layers[2](layers[1](layers[0](inputs))))
    rows = wanted = np.random.default_rng(0).normal(size=(4, 3)).astype("float32")
    for layer in layers[:2]:
        part, wanted = answer(network, layer.name), layer(wanted)
        expect(isinstance(part, keras.Model), "Return a `keras.Model`, not a layer or a tensor.")
        got = part(rows)
        expect(np.shape(got) == wanted.shape, "The model should end at the layer `layer_name`.")
        expect(close(got, wanted), "The weights differ. Use the network's layers, not new ones.")


def two_stages(make_body: "Callable", rows: np.ndarray, labels: np.ndarray) -> tuple:
    body = make_body()
    network = keras.Sequential([body, keras.layers.Dense(1, "sigmoid")])
    network.compile(keras.optimizers.Adam(0.05), "binary_crossentropy")
    network.fit(rows, labels, epochs=3, verbose=0)
    learner = ydf.RandomForestLearner(label="label", num_trees=20)
    return body, learner.train({"learnt": body(rows).numpy(), "label": labels})


@exercise(two_stages, hint="How many bodies are made? Which is trained, and which is read?")
def stages(answer: Answer) -> None:
    def make_body() -> keras.Model:
        same_start = keras.initializers.GlorotUniform(seed=0)
        layer = keras.layers.Dense(4, "tanh", kernel_initializer=same_start)
        return keras.Sequential([keras.Input((2,)), layer])

    rows = np.random.default_rng(0).normal(1, 1, size=(128, 2)).astype("float32")
    body, forest = answer(make_body, rows, (rows[:, 0] > rows[:, 1]).astype(int))
    features = np.asarray(body(rows))
    expect(features.shape == (128, 4), "Return the body, without the dense head.")
    expect(
        not close(features, make_body()(rows)),
        "The body that you return still has its starting weights. It was never trained.",
    )
    # A forest records the mean of each feature that it was trained on.
    columns = forest.data_spec().columns
    means = [columns[feature.column_idx].numerical.mean for feature in forest.input_features()]
    expect(
        close(means, features.mean(axis=0)),
        "The body is trained, but the forest learnt from other features. Compute them with this "
        "body, after `fit`.",
    )


def train_on_both(
    features: pd.DataFrame, vectors: np.ndarray, labels: pd.Series
) -> ydf.GradientBoostedTreesModel:
    columns = {name: features[name].to_numpy() for name in features}
    learner = ydf.GradientBoostedTreesLearner(label="label")
    return learner.train({**columns, "learnt": vectors, "label": labels.to_numpy(str)})


@exercise(
    train_on_both,
    hint="YDF takes a dictionary of NumPy arrays. Give it one entry for each column, one for the "
    "vectors and one for the label.",
)
def both(answer: Answer) -> None:
    generator = np.random.default_rng(0)
    vectors = generator.normal(size=(400, 3)).astype("float32")
    ages, jobs = generator.integers(20, 60, 400), generator.choice(["cook", "clerk"], 400)
    features = pd.DataFrame({"age": ages, "job": jobs})
    labels = pd.Series(np.where((ages > 35) & (vectors[:, 0] > 0), "high", "low"), name="income")
    model = answer(features[:300].copy(), vectors[:300], labels[:300])
    expect(isinstance(model, ydf.GradientBoostedTreesModel), "Return trained boosted trees.")
    names = model.input_feature_names()
    expect({"age", "job"} <= set(names), "The forest should read every raw column too.")
    expect(any("learnt" in name for name in names), 'Add `vectors` under the name "learnt".')
    named = model.predict_class({"age": ages[300:], "job": jobs[300:], "learnt": vectors[300:]})
    expect(np.mean(named == labels[300:]) > 0.9, "Keep rows and labels in the same order.")
