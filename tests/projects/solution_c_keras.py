"""A second solution of project C, which exports a Keras model as a SavedModel."""

import keras
import numpy as np
import tensorflow as tf

from projects.solution_c import expected_interval


def inputs_of(reports):
    return [tf.constant(reports[name].fillna("").tolist()) for name in ("remarks", "phase_of_flt")]


def train_model(reports, folder):
    keras.utils.set_random_seed(0)
    edge = len(reports) * 3 // 4
    train, validation = reports.iloc[:edge], reports.iloc[edge:]
    classes, labels, counts = np.unique(train["effect"], return_inverse=True, return_counts=True)

    encoders = [
        keras.layers.TextVectorization(4000, ngrams=2, output_mode="multi_hot"),
        keras.layers.StringLookup(output_mode="one_hot"),
    ]
    for encoder, column in zip(encoders, inputs_of(train), strict=True):
        encoder.adapt(column)
    inputs = [keras.Input((), dtype="string") for _ in encoders]
    encoded = [encoder(column) for encoder, column in zip(encoders, inputs, strict=True)]
    features = keras.layers.Concatenate()(encoded)
    network = keras.Model(inputs, keras.layers.Dense(len(classes), "softmax")(features))
    network.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
    weights = np.sqrt(counts.max() / counts)[labels]
    network.fit(inputs_of(train), labels, 128, 4, sample_weight=weights, verbose=0)

    network.export(folder / "model", verbose=False)
    (folder / "classes.txt").write_text("\n".join(classes))
    predictions = classes[np.argmax(network(inputs_of(validation)), axis=1)]
    return predict, expected_interval(validation["effect"].to_numpy(), predictions)


def predict(folder, reports):
    import tensorflow as tf

    columns = [reports[name].fillna("").tolist() for name in ("remarks", "phase_of_flt")]
    model = tf.saved_model.load(folder / "model")
    probabilities = model.serve(list(map(tf.constant, columns)))
    classes = (folder / "classes.txt").read_text().splitlines()
    return [classes[number] for number in probabilities.numpy().argmax(axis=1)]
