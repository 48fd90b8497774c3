import keras
import numpy as np
import pandas as pd
import tensorflow as tf


def fraction(is_child):
    return lambda rows: np.mean([r["survived"] for r in rows if is_child(float(r["age"]))])


def with_pandas(
    fill=lambda train, table: train["body_mass_g"].mean(),
    steps=lambda rows: rows.shuffle(500).batch(16),
    validation_steps=lambda rows: rows.batch(16),
    columns=("bill_depth_mm", "body_mass_g"),
    model=lambda batches: None,
):
    def answer(*paths):
        def rows(table):
            numerical = table[list(columns)].fillna(fill(train, table))
            features = np.hstack([numerical, pd.get_dummies(table["species"])]).astype("float32")
            return tf.data.Dataset.from_tensor_slices((features, table[["male"]].to_numpy()))

        train, validation = (pd.read_csv(path, na_values="?") for path in paths)
        return steps(rows(train)), validation_steps(rows(validation)), model(steps(rows(train)))

    return answer


def linear(batches):
    standardise = keras.layers.Normalization()
    standardise.adapt(batches.map(lambda features, _: features))
    model = keras.Sequential([standardise, keras.layers.Dense(1, "sigmoid")])
    model.compile(keras.optimizers.Adam(0.05), "binary_crossentropy")
    model.fit(batches, epochs=15, shuffle=False, verbose=0)
    return model


def untrained(activation):
    return lambda batches: keras.Sequential([keras.layers.Dense(1, activation)])


RIGHT = {
    "csv_to_model": [with_pandas(model=linear)],
    "children": [fraction(lambda age: age != -1 and age < 16)],
    "slow_source": [lambda s: s.prefetch(1).cache(), lambda s: s.cache().prefetch(2)],
    "order": [lambda rows: rows.shuffle(len(rows), seed=3).batch(10).prefetch(1)],
}
WRONG = {
    "csv_to_model": [
        (lambda *paths: paths, "three things"),
        (with_pandas(steps=lambda rows: rows), "shape (16, 5), not (5,)"),
        (with_pandas(steps=lambda rows: rows.repeat().batch(16)), "do not use `repeat`"),
        (with_pandas(columns=("body_mass_g", "bill_depth_mm")), "in this order"),
        (with_pandas(fill=lambda train, table: -1), "still missing"),
        (with_pandas(fill=lambda train, _: train["body_mass_g"].fillna(-1).mean()), "should be"),
        (with_pandas(fill=lambda _, table: table["body_mass_g"].mean()), "training mean too"),
        (with_pandas(steps=lambda rows: rows.shuffle(500).cache().batch(16)), "after `cache`"),
        (with_pandas(steps=lambda rows: rows.batch(16).shuffle(500)), "before `batch`"),
        (with_pandas(steps=lambda rows: rows.shuffle(32).batch(16)), "whole file"),
        (with_pandas(validation_steps=lambda rows: rows.shuffle(60).batch(16)), "Do not shuffle"),
        (with_pandas(), "trained Keras model"),
        (with_pandas(model=untrained(None)), "one sigmoid neuron"),
        (with_pandas(model=untrained("sigmoid")), "Normalization"),
    ],
    "children": [
        (fraction(lambda age: age < 16), "missing age"),
        (fraction(lambda age: 0 <= age <= 16), "exactly 16"),
        (fraction(lambda age: True), "Divide"),
        (lambda rows: rows.take(3), "one number"),
    ],
    "slow_source": [(lambda s: s.cache(), "reads ahead"), (lambda s: s.prefetch(2), "stores")],
    "order": [
        (lambda rows: rows.shuffle(1000).cache().batch(10), "already shuffled"),
        (lambda rows: rows.cache().batch(10).shuffle(1000), "stay together"),
        (lambda rows: rows.cache().shuffle(10).batch(10), "too small"),
        (lambda rows: rows.shuffle(1000).repeat().batch(10), "every row once"),
        (lambda rows: rows.shuffle(1000).batch(32), "batches of 10"),
    ],
}
