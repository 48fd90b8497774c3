"""Lesson 01's long run without `tf.function`: the same network, rows, batches and epochs.

The last line of output is JSON. Its `seconds` are those of the loop alone.
"""

import json
import time

import course_utils as cu

EPOCHS = 201
FEATURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def main() -> None:
    cu.setup(0)
    import keras
    import tensorflow as tf

    birds = cu.load_penguins().dropna(subset=FEATURES).sample(frac=0.6, random_state=0)
    table = birds[FEATURES].astype("float32")
    rows = tf.data.Dataset.from_tensor_slices(
        ((table - table.mean()) / table.std(), birds["species"].factorize()[0])
    )
    batches = rows.shuffle(len(rows)).batch(32)

    model = keras.Sequential([keras.Input(shape=(len(FEATURES),))])
    for units, activation in [(10, "relu"), (10, "relu"), (3, None)]:
        model.add(keras.layers.Dense(units, activation))
    loss_function = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    optimizer = keras.optimizers.SGD(0.05)
    epoch_loss, epoch_accuracy = keras.metrics.Mean(), keras.metrics.SparseCategoricalAccuracy()

    started = time.perf_counter()
    for _ in range(EPOCHS):
        epoch_loss.reset_state()
        epoch_accuracy.reset_state()
        for features, labels in batches:
            with tf.GradientTape() as tape:
                logits = model(features, training=True)
                loss = loss_function(labels, logits)
            gradients = tape.gradient(loss, model.trainable_variables)
            optimizer.apply(gradients, model.trainable_variables)
            epoch_loss.update_state(loss, sample_weight=len(labels))
            epoch_accuracy.update_state(labels, logits)
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "training_accuracy": float(epoch_accuracy.result())}))


if __name__ == "__main__":
    main()
