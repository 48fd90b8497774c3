"""Exercises of lesson 08."""

import keras
import keras_hub
import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect


def train_only_top(backbone: keras.Model, count: int) -> keras.Model:
    for layer in backbone.layers:
        layer.trainable = False
    for layer in backbone.transformer_layers[::-1][:count]:
        layer.trainable = True
    return backbone


@exercise(
    train_only_top,
    hint="Two loops: freeze every layer, then unfreeze the last `count` transformer layers.",
    if_none="Your function returned None. End it with `return backbone`.",
)
def top_layers(answer: Answer) -> None:
    for count in (1, 2):
        backbone = keras_hub.models.BertBackbone(
            vocabulary_size=10, num_layers=3, num_heads=1, hidden_dim=4, intermediate_dim=4
        )
        top = backbone.transformer_layers[-count:]
        wanted = {id(weight) for layer in top for weight in layer.weights}
        expect(answer(backbone, count) is backbone, "Return the backbone that you were given.")
        expect(
            backbone.trainable,
            "A frozen model trains none of its layers. Freeze the layers, not the whole backbone.",
        )
        got = {id(weight) for weight in backbone.trainable_weights}
        expect(wanted <= got, "The last `count` of `transformer_layers` must be trainable.")
        expect(wanted == got, "Too much is trainable. Freeze the rest, the embeddings included.")


def pool(tokens: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    real = tf.cast(mask, tf.float32)[:, :, None]
    return tf.reduce_sum(tokens * real, axis=1) / tf.reduce_sum(real, axis=1)


@exercise(pool, hint="The padding adds nothing to the sum. But what does `reduce_mean` divide by?")
def pooling(answer: Answer) -> None:
    tokens = np.random.default_rng(0).normal(size=(2, 5, 3)).astype("float32")
    got = np.asarray(answer(tf.constant(tokens), tf.sequence_mask([2, 5])))
    expect(got.shape == (2, 3), "Return one vector for each sentence: average over `axis=1`.")
    expect(not close(got[0], tokens[0].mean(axis=0)), "The padding's vectors are in the mean.")
    expect(
        not close(got[0], tokens[0, :2].sum(axis=0) / 5),
        "The more padding a sentence gets, the smaller its vector comes out.",
    )
    expect(
        close(got, [tokens[0, :2].mean(axis=0), tokens[1].mean(axis=0)]),
        "Divide each sentence's sum by its own number of real tokens.",
    )


def rate_at(step: int, peak: float, warm_up: int, steps: int) -> float:
    if step < warm_up:
        return peak * step / warm_up
    return peak * (steps - step) / (steps - warm_up)


@exercise(
    rate_at,
    hint="Before `warm_up`, take the fraction of the warm-up that is done. After it, take the "
    "fraction of the `steps - warm_up` decay steps that is left. Multiply by `peak`.",
)
def straight_lines(answer: Answer) -> None:
    for peak, warm_up, steps in [(2.0, 10, 100), (0.5, 4, 20)]:
        for step in range(steps + 1):
            got = np.asarray(answer(step, peak, warm_up, steps))
            expect(got.shape == () and got.dtype.kind in "fiu", "Return one number.")
            wanted = rate_at(step, peak, warm_up, steps)
            part = "warm-up" if step < warm_up else "decay"
            expect(
                close(got, wanted),
                f"Look at the {part}: rate_at({step}, {peak}, {warm_up}, {steps}) should be "
                f"{wanted:.3g}, and not {got.item():.3g}.",
            )
