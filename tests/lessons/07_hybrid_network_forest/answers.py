import keras
import numpy as np
import tensorflow as tf
import ydf


def cut_by_position(network, name):
    return keras.Sequential(network.layers[: network.layers.index(network.get_layer(name)) + 1])


def hybrid(trained_body_is_read, trained_body_is_returned):
    def answer(make_body, rows, labels):
        body, spare = make_body(), make_body()
        with tf.GradientTape() as tape:
            logits = tf.reduce_sum(body(rows), axis=1)
            loss = keras.losses.binary_crossentropy(labels, logits, from_logits=True)
        weights = body.trainable_variables
        keras.optimizers.SGD(0.5).apply(tape.gradient(loss, weights), weights)
        features = (body if trained_body_is_read else spare)(rows).numpy()
        forest = ydf.CartLearner(label="y", validation_ratio=0.0)
        return body if trained_body_is_returned else spare, forest.train(
            {"vector": features, "y": labels}
        )

    return answer


def boost(columns, labels):
    learner = ydf.GradientBoostedTreesLearner(label="income", num_trees=20)
    return learner.train({k: np.array(v) for k, v in {**columns, "income": labels}.items()})


RIGHT = {
    "cut": [cut_by_position],
    "stages": [hybrid(True, True)],
    "both": [lambda f, v, labels: boost(f.to_dict("list") | {"learnt": v}, labels)],
}
WRONG = {
    "cut": [
        (lambda network, name: network.get_layer(name), "not a layer"),
        (lambda network, name: network, "should end at"),
        (lambda network, name: keras.models.clone_model(cut_by_position(network, name)), "differ"),
    ],
    "stages": [(hybrid(False, False), "never trained"), (hybrid(False, True), "other features")],
    "both": [
        (lambda f, v, labels: boost({"learnt": v}, labels), "raw column"),
        (lambda f, v, labels: boost(f.to_dict("list"), labels), "Add `vectors`"),
        (lambda f, v, y: boost(f.to_dict("list") | {"learnt": v}, y.sort_values()), "same order"),
    ],
}
