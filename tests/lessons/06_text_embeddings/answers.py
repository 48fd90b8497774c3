from itertools import pairwise

import keras
import numpy as np
import pandas as pd
import tensorflow as tf


def with_pairs(words):
    return words + [" ".join(pair) for pair in pairwise(words)]


def in_batches(encoder, sentences):
    return np.concatenate([encoder(sentences[i : i + 32]) for i in range(0, len(sentences), 32)])


def by_look_up(encoder, sentences):
    ranked = sorted(sentences, key=len, reverse=True)
    vectors = dict(zip(ranked, in_batches(encoder, ranked), strict=True))
    return [vectors[sentence] for sentence in sentences]


def sorted_twice(encoder, sentences):
    order = np.argsort([len(sentence) for sentence in sentences])
    return in_batches(encoder, sorted(sentences, key=len))[order]


def classifier(ngrams=2, units=1, activation="sigmoid", adapt_all=False, epochs=0):
    def answer(train, validation):
        vectorizer = keras.layers.TextVectorization(5000, ngrams=ngrams, output_mode="multi_hot")
        vectorizer.adapt(list((pd.concat([train, validation]) if adapt_all else train)["text"]))
        strings = keras.Input((1,), dtype="string")
        model = keras.Model(strings, keras.layers.Dense(units, activation)(vectorizer(strings)))
        if epochs:
            rows = tf.data.Dataset.from_tensor_slices((list(train["text"]), train["label"]))
            model.compile(keras.optimizers.Adam(0.01), "binary_crossentropy")
            model.fit(rows.batch(64), epochs=epochs, shuffle=False, verbose=0)
        return model

    return answer


RIGHT = {
    "text_classifier": [classifier(epochs=4)],
    "pairs": [lambda s: set(with_pairs(s.lower().split()))],
    "by_length": [by_look_up],
    "neighbours": [lambda v, vs, n: list(np.linalg.norm(vs - v, axis=1).argsort()[:n])],
}
WRONG = {
    "text_classifier": [
        (lambda train, validation: keras.callbacks.History(), "not `fit`'s result"),
        (lambda *_: keras.Sequential([keras.Input((9,)), keras.layers.Dense(1)]), "takes numbers"),
        (classifier(units=2, activation="softmax"), "one unit"),
        (classifier(activation=None), "between 0 and 1"),
        (classifier(adapt_all=True), "`train` only"),
        (classifier(ngrams=None), "ngrams=2"),
        (classifier(), "call `fit`"),
    ],
    "pairs": [
        (len, "a list of strings"),
        (lambda s: with_pairs(s.split()), "lower case"),
        (lambda s: with_pairs(s.lower().split(" ")), "empty"),
        (lambda s: list(pairwise(s.lower().split())), "one string"),
        (lambda s: with_pairs(s.lower().split())[3:], "single words"),
        (lambda s: with_pairs(s.lower().split())[:-1], "should give"),
    ],
    "by_length": [(sorted_twice, "wrong labels"), (in_batches, "sorted by length")],
    "neighbours": [
        (lambda v, vs, n: np.argsort(vs @ v)[:n], "least similar"),
        (lambda v, vs, n: np.argsort(vs @ v)[-n:], "most similar first"),
        (lambda v, vs, n: np.sort(vs @ v)[-n:], "not the similarities"),
        (lambda v, vs, n: np.argsort(-vs @ v)[:3], "`count` indices"),
    ],
}
