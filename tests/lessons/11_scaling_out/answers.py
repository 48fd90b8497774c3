import numpy as np
import tensorflow as tf
from tensorflow.data import Dataset, TextLineDataset


def each_file(read):
    return lambda files: Dataset.from_tensor_slices(files).flat_map(read)


RIGHT = {
    "zipped_shards": [each_file(lambda name: TextLineDataset(name, "GZIP").skip(2))],
    "shared_loss": [
        lambda losses, size: tf.nn.compute_average_loss(losses, global_batch_size=size),
        lambda losses, size: tf.reduce_mean(losses) * len(losses) / size,
    ],
    "dealing_shards": [lambda files, i, n: np.array_split(sorted(files), n)[i]],
}
WRONG = {
    "zipped_shards": [
        (each_file(TextLineDataset), "still compressed"),
        (each_file(lambda name: TextLineDataset(name, "GZIP").skip(1)), "two header lines"),
        (lambda files: TextLineDataset(files, "GZIP").skip(2), "in every file"),
        (lambda files: TextLineDataset(files[0], "GZIP").skip(2), "exactly once"),
        (lambda files: Dataset.zip(*[TextLineDataset(files, "GZIP")] * 2), "single lines"),
    ],
    "shared_loss": [
        (lambda losses, size: tf.reduce_mean(losses), "2 times too large"),
        (lambda losses, size: tf.reduce_mean(losses) / 2, "3 replicas do not add up"),
        (lambda losses, size: losses / size, "one number"),
    ],
    "dealing_shards": [
        (lambda files, i, n: files, "read twice"),
        (
            lambda files, i, n: sorted(files)[i * (len(files) // n) :][: len(files) // n],
            "not read by any",
        ),
        (lambda files, i, n: files[i::n], "Sort first"),
    ],
}
