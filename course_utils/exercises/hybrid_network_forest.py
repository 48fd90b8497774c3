"""Exercises of lesson 07."""

from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
import ydf
from sklearn.metrics import roc_auc_score

from course_utils.exercises import Answer, close, exercise, expect
from course_utils.exercises._dictionaries import entry


def up_to(network: keras.Model, layer_name: str) -> keras.Model:
    return keras.Model(network.input, network.get_layer(layer_name).output)


@exercise(
    up_to,
    hint="`keras.Model(inputs, outputs)` makes a model from any two tensors of a network. "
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


@exercise(
    two_stages,
    hint="How many bodies are made? Which one is trained, and which one does the forest read?",
)
def stages(answer: Answer) -> None:
    def make_body() -> keras.Model:
        same_start = keras.initializers.GlorotUniform(seed=0)
        layer = keras.layers.Dense(4, "tanh", kernel_initializer=same_start)
        return keras.Sequential([keras.Input((2,)), layer])

    rows = np.random.default_rng(0).normal(1, 1, size=(128, 2)).astype("float32")
    got = answer(make_body, rows, (rows[:, 0] > rows[:, 1]).astype(int))
    expect(isinstance(got, tuple | list) and len(got) == 2, "Return the body and the forest.")
    body, forest = got
    expect(callable(body), "The first value should be the body.")
    expect(isinstance(forest, ydf.GenericModel), "The second value should be the trained forest.")
    features = np.asarray(body(rows))
    expect(features.shape == (128, 4), "Return the body, without the dense head.")
    expect(
        not close(features, make_body()(rows)),
        "The body that you return still has its initial weights. It was never trained.",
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
    predicted = model.predict_class({"age": ages[300:], "job": jobs[300:], "learnt": vectors[300:]})
    expect(np.mean(predicted == labels[300:]) > 0.9, "Keep rows and labels in the same order.")


def hybrid_study(train_rows: pd.DataFrame, new_rows: pd.DataFrame) -> dict:
    labels, columns = train_rows["label"].to_numpy(), new_rows.columns.drop("text")
    train_texts, new_texts = (tf.constant(list(rows["text"])) for rows in (train_rows, new_rows))

    def boost(train_extra: dict, new_extra: dict) -> np.ndarray:
        train = {name: train_rows[name].to_numpy() for name in columns} | train_extra
        new = {name: new_rows[name].to_numpy() for name in columns} | new_extra
        learner = ydf.GradientBoostedTreesLearner(label="label")
        return learner.train(train | {"label": labels}).predict(new)

    def boost_on(body: keras.Model) -> np.ndarray:
        return boost({"learnt": body(train_texts).numpy()}, {"learnt": body(new_texts).numpy()})

    tokens = keras.layers.TextVectorization(max_tokens=200, output_mode="multi_hot")
    tokens.adapt(train_texts)
    text = keras.Input(shape=(), dtype="string")
    body = keras.Model(text, keras.layers.Dense(8, "relu")(tokens(text)))
    untrained = boost_on(body)  # before `fit` changes the body

    network = keras.Model(text, keras.layers.Dense(1, "sigmoid")(body.output))
    network.compile(keras.optimizers.Adam(0.01), "binary_crossentropy")
    network.fit(train_texts, labels, epochs=5, verbose=0)
    return {
        "forest": boost({}, {}),
        "network": network(new_texts).numpy()[:, 0],
        "hybrid": boost_on(body),
        "untrained hybrid": untrained,
    }


@exercise(
    hybrid_study,
    hint=[
        'Start with the forest. `new_rows.columns.drop("text")` lists the numerical columns. '
        "Train on those and the label, and return `predict` for the new rows under the key "
        '"forest". Then run the check.',
        'Keras needs the texts as a tensor: `tf.constant(list(rows["text"]))`. `adapt` the '
        "`TextVectorization` layer on the training texts. Start the body from "
        '`keras.Input(shape=(), dtype="string")`, and put `Dense(1, "sigmoid")` on `body.output` '
        'as the head. Its loss is "binary_crossentropy".',
        "After `fit`, `body(texts).numpy()` gives the learnt features. Put them in a dictionary "
        "with the columns, as in exercise 3, for both the training rows and the new rows.",
        "Write stage 2 as a small function of the body. Call it once before `fit`, for the "
        "untrained hybrid, and once after.",
    ],
)
def ablations(answer: Answer) -> Iterator[str]:
    train, test = _generated_rows()
    # The new rows come three times: unchanged, with other texts, and with other numbers.
    new = test.drop(columns="label")
    other_texts, other_numbers = (new.assign(**{n: np.roll(new[n], 1)}) for n in ("text", "size"))

    def score(got: Any, key: str, reads_text: bool, reads_columns: bool) -> float:
        probabilities = _probabilities(entry(got, key), key, 3 * len(new))
        same, *changed = probabilities.reshape(3, -1)
        uses = zip(["text", "numerical columns"], [reads_text, reads_columns], changed, strict=True)
        for part, wanted, after in uses:
            problem = "ignores" if wanted else "should not use"
            expect(close(same, after) != wanted, f'Your "{key}" {problem} the {part}.')
        auc = float(roc_auc_score(test["label"], same))
        expect(
            auc > 0.68,
            f'Your "{key}" has an AUC of only {auc:.2f}. Train it as the exercise says, and return '
            "the probability of label 1, in the order of `new_rows`.",
        )
        return auc

    yield "The forest"
    got = answer(train, pd.concat([new, other_texts, other_numbers], ignore_index=True))
    forest = score(got, "forest", reads_text=False, reads_columns=True)

    yield "The network"
    network = score(got, "network", reads_text=True, reads_columns=False)

    yield "The hybrid"
    hybrid = score(got, "hybrid", reads_text=True, reads_columns=True)
    expect(
        hybrid > max(forest, network) + 0.05,
        "On these rows the hybrid should clearly beat both of its parts. Does its forest read the "
        "trained body? Compute the learnt features after `fit`, with the network's own layers.",
    )

    yield "The untrained hybrid"
    expect(
        score(got, "untrained hybrid", reads_text=True, reads_columns=True) < hybrid - 0.04,
        "This scores as well as the hybrid, so its body was trained. `fit` changes the body that "
        "the network shares. Use the body before `fit`, or build a new dense layer.",
    )


def _generated_rows() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return training and test rows whose label depends equally on the words and on `size`.

    There are so many words that eight random features keep almost nothing of them.
    """
    generator = np.random.default_rng(0)
    words, size = generator.integers(150, size=(2000, 4)), generator.normal(size=2000)
    label = np.where(words % 2, 1, -1).sum(axis=1) + 2 * size > 0
    texts = [" ".join(f"word{number}" for number in row) for row in words]
    noise = generator.normal(size=2000)
    rows = pd.DataFrame({"text": texts, "size": size, "noise": noise, "label": label.astype(int)})
    return rows[:1500].copy(), rows[1500:]


def _probabilities(values: Any, key: str, count: int) -> np.ndarray:
    array = np.asarray(values)
    expect(
        array.shape in [(count,), (count, 1)] and array.dtype.kind == "f",
        f'"{key}" should hold one probability for each of the {count} new rows, but it has shape '
        f"{array.shape} and type {array.dtype}.",
    )
    expect(
        ((array >= 0) & (array <= 1)).all(),
        f'"{key}" has values outside 0 to 1. Turn logits into probabilities.',
    )
    return array
