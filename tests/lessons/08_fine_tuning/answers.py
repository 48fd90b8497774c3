import keras
import numpy as np
import tensorflow as tf


def freezing(choose):
    def answer(backbone, count):
        for layer in choose(backbone, count):
            layer.trainable = False
        return backbone

    return answer


def all_but_top(backbone, count):
    return [x for x in backbone.layers if x not in backbone.transformer_layers[-count:]]


def masked_sum(tokens, mask):
    return tf.reduce_sum(tf.where(mask[..., None], tokens, 0), axis=1)


RIGHT = {
    "top_layers": [freezing(all_but_top)],
    "pooling": [
        lambda t, m: keras.layers.GlobalAveragePooling1D()(t, mask=m),
        lambda t, m: tf.reduce_mean(tf.ragged.boolean_mask(t, m), axis=1),
    ],
    "straight_lines": [lambda s, peak, warm, n: np.interp(s, [0, warm, n], [0, peak, 0])],
}
WRONG = {
    "top_layers": [
        (freezing(lambda b, n: [b]), "not the whole backbone"),
        (freezing(lambda b, n: b.transformer_layers[:-n]), "embeddings included"),
        (freezing(lambda b, n: b.layers[:-n]), "must be trainable"),
    ],
    "pooling": [
        (lambda t, m: tf.reduce_mean(t, axis=1), "padding's vectors"),
        (lambda t, m: masked_sum(t, m) / np.sum(m), "its own number"),
        (lambda t, m: tf.reduce_mean(t, axis=2), "one vector for each"),
    ],
    "straight_lines": [
        (lambda s, peak, warm, n: peak * (1 - s / n), "the warm-up"),
        (lambda s, peak, warm, n: [s, peak], "one number"),
        (lambda s, peak, warm, n: peak * min(s / warm, 1 - s / n), "the decay"),
    ],
}
