import keras
import numpy as np
import tensorflow as tf
import ydf
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neural_network import MLPClassifier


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


def study(train, new):
    """The long exercise with scikit-learn's network, which is quick to train."""
    tokens = CountVectorizer(binary=True, max_features=200).fit(train["text"])
    network = MLPClassifier((8,), learning_rate_init=0.01, tol=0.01, random_state=0)
    network.fit(tokens.transform(train["text"]), train["label"])

    def boosted(weights):
        def table(rows):
            features = np.maximum(tokens.transform(rows["text"]) @ weights, 0)
            return rows.drop(columns="text").assign(
                **{f"f{n}": f for n, f in enumerate(features.T)}
            )

        learner = ydf.GradientBoostedTreesLearner(label="label", num_trees=40)
        return learner.train(table(train)).predict(table(new))

    weights = network.coefs_[0]
    return {
        "forest": boosted(weights[:, :0]),
        "network": network.predict_proba(tokens.transform(new["text"]))[:, 1:],
        "hybrid": list(boosted(weights)),
        "untrained hybrid": boosted(np.random.default_rng(0).normal(size=weights.shape)),
    }


def study_with(key, replacement):
    def answer(train, new):
        found = study(train, new)
        return found | {key: replacement(found)}

    return answer


RIGHT = {
    "ablations": [study],
    "cut": [cut_by_position],
    "stages": [hybrid(True, True)],
    "both": [lambda f, v, labels: boost(f.to_dict("list") | {"learnt": v}, labels)],
}
WRONG = {
    "ablations": [
        (lambda train, new: {"forest": 0.8}, "one probability for each"),
        (study_with("forest", lambda found: found["hybrid"]), "should not use the text"),
        (study_with("network", lambda found: found["network"] - 0.5), "logits"),
        (study_with("network", lambda found: 1 - found["network"]), "probability of label 1"),
        (study_with("hybrid", lambda found: found["network"]), "ignores the numerical columns"),
        (study_with("hybrid", lambda found: found["untrained hybrid"]), "read the trained body"),
        (study_with("untrained hybrid", lambda found: found["hybrid"]), "its body was trained"),
    ],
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
