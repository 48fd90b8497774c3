"""Train one network on several machines. Start this on each of them, on a trusted network."""

import argparse
import json
import os
import socket
from collections.abc import Sequence

import keras
import tensorflow as tf

from course_utils.distributed.waiting import address, wait_for


def connect(workers: Sequence[str], index: int, wait: float) -> tf.distribute.Strategy:
    """Return the strategy once every worker has joined."""
    port = int(workers[index].rpartition(":")[2])
    with socket.create_server(("", port)):  # lets the others see that this worker is here
        wait_for([*workers[:index], *workers[index + 1 :]], wait)
    task = {"type": "worker", "index": index}
    os.environ["TF_CONFIG"] = json.dumps({"cluster": {"worker": workers}, "task": task})
    return tf.distribute.MultiWorkerMirroredStrategy()


def read(files: Sequence[str], batch_size: int) -> tf.data.Dataset:
    """Stream batches without end, from CSV files of numbers whose last column is 0 or 1."""
    with tf.io.gfile.GFile(files[0]) as file:
        columns = len(file.readline().split(","))

    def parse(lines: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        *features, label = tf.io.decode_csv(lines, [tf.zeros(0)] * columns)
        return tf.stack(features, axis=1), label[:, None]

    names = tf.data.Dataset.from_tensor_slices(files)
    lines = names.interleave(lambda name: tf.data.TextLineDataset(name).skip(1), cycle_length=4)
    return lines.shuffle(2000, seed=0).repeat().batch(batch_size).map(parse).prefetch(2)


def build_network(sample: tf.Tensor) -> keras.Model:
    mean, variance = sample.numpy().mean(axis=0), sample.numpy().var(axis=0)
    return keras.Sequential(
        [
            keras.Input(shape=mean.shape),
            keras.layers.Normalization(mean=mean.tolist(), variance=variance.tolist()),
            keras.layers.Dense(32, activation="relu"),
            keras.layers.Dense(1),
        ]
    )


def train(strategy: tf.distribute.Strategy, files: Sequence[str], steps: int) -> keras.Model:
    keras.utils.set_random_seed(0)
    sample, _ = next(iter(read(files, 10_000)))  # the same rows, so the same scaling, everywhere
    with strategy.scope():
        network, optimizer = build_network(sample), keras.optimizers.SGD(0.2)

    def my_batches(context: tf.distribute.InputContext) -> tf.data.Dataset:
        return read(files[context.input_pipeline_id :: context.num_input_pipelines], 128)

    def train_step(features: tf.Tensor, labels: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            logits = network(features, training=True)
            row_losses = keras.losses.binary_crossentropy(labels, logits, from_logits=True)
            loss = tf.nn.compute_average_loss(row_losses)
        weights = network.trainable_variables
        optimizer.apply(tape.gradient(loss, weights), weights)

    step = tf.function(lambda batch: strategy.run(train_step, args=batch))
    batches = iter(strategy.distribute_datasets_from_function(my_batches))
    for _ in range(steps):  # a fixed count: a worker that stopped early would block the others
        step(next(batches))
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", nargs="+", type=address, required=True, metavar="HOST:PORT")
    parser.add_argument("--index", type=int, required=True, help="this worker's index, from 0")
    parser.add_argument("--shards", required=True, help="a pattern, as in 'data/train-*.csv'")
    parser.add_argument("--output", required=True, help="a new .keras file, one for each worker")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--wait", type=float, default=40, help="seconds to wait for the others")
    options = parser.parse_args()
    files = sorted(tf.io.gfile.glob(options.shards))
    if not 0 <= options.index < len(options.workers) <= len(files):
        parser.error(
            f"Need 0 <= index < workers <= shards. The pattern matches {len(files)} files."
        )
    if not options.output.endswith(".keras") or os.path.exists(options.output):
        parser.error("--output must end in .keras, and must not exist yet.")
    os.makedirs(os.path.dirname(options.output) or ".", exist_ok=True)

    strategy = connect(options.workers, options.index, options.wait)
    train(strategy, files, options.steps).save(options.output)
    print(f"Worker {options.index} wrote {options.output}.")


if __name__ == "__main__":
    main()
