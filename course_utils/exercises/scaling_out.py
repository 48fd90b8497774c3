"""Exercises of lesson 11."""

import gzip
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

from course_utils.exercises import Answer, close, exercise, expect


def read_zipped(files: list[str]) -> tf.data.Dataset:
    names = tf.data.Dataset.from_tensor_slices(files)
    return names.interleave(
        lambda name: tf.data.TextLineDataset(name, compression_type="GZIP").skip(2), cycle_length=4
    )


@exercise(
    read_zipped,
    hint="Copy `read_lines`. Each file has its own header lines, so call `skip` on each file's "
    "data set, inside the `lambda`.",
)
def zipped_shards(answer: Answer) -> None:
    rows = {name: [f"{name},{number}" for number in range(5)] for name in "abc"}
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.csv.gz") for name in rows]
        for file, lines in zip(files, rows.values(), strict=True):
            file.write_bytes(gzip.compress("\n".join(["names", "units", *lines]).encode()))
        dataset = answer([str(file) for file in files])
        expect(isinstance(dataset, tf.data.Dataset), "Return a `tf.data.Dataset` of lines.")
        one_line = dataset.element_spec == tf.TensorSpec((), tf.string)
        expect(one_line, "Return single lines of text. Do not batch or parse them.")
        got = [line.decode(errors="replace") for line in dataset.take(100).as_numpy_iterator()]
    wanted = sorted(line for lines in rows.values() for line in lines)
    expect(
        set(got) & set(wanted), 'The lines are still compressed: pass `compression_type="GZIP"`.'
    )
    expect(not {"names", "units"} & set(got), "Skip two header lines in every file.")
    expect(sorted(got) == wanted, "Every row of every file should appear exactly once.")


def replica_loss(row_losses: tf.Tensor, global_batch_size: int) -> tf.Tensor:
    return tf.reduce_sum(row_losses) / global_batch_size


@exercise(
    replica_loss,
    hint="The replicas' results are added up. By how many rows must each divide its sum, so that "
    "the total is the mean over the global batch?",
)
def shared_loss(answer: Answer) -> None:
    losses = np.array([0.2, 1.4, 0.7, 3.0, 0.1, 0.9, 2.2], "float32")
    for parts in (np.split(losses[:6], 2), np.split(losses[:6], 3), np.split(losses, [4])):
        rows = np.concatenate(parts)
        results = [answer(tf.constant(part), len(rows)) for part in parts]
        expect(
            np.shape(results[0]) == (), "Return one number for the replica, not one for each row."
        )
        too_large = f"With {len(parts)} replicas, the total is {len(parts)} times too large."
        expect(not close(sum(results), len(parts) * rows.mean()), too_large)
        expect(
            close(sum(results), rows.mean()),
            f"The losses of {len(parts)} replicas do not add up to the mean over all their rows. "
            "Divide each replica's sum by `global_batch_size`.",
        )


def my_files(files: list[str], index: int, workers: int) -> list[str]:
    return sorted(files)[index::workers]


@exercise(
    my_files,
    hint="Sort the files first. Then take a slice that starts at "
    "`index` and moves in steps of `workers`.",
)
def dealing_shards(answer: Answer) -> None:
    generator = np.random.default_rng(0)
    for count, workers in [(8, 2), (7, 3), (9, 4)]:
        files = [f"train-{number}.csv" for number in range(count)]
        parts = [list(answer(list(files), index, workers)) for index in range(workers)]
        assigned, sizes = sum(parts, []), [len(part) for part in parts]
        case = f"With {count} files and {workers} workers,"
        expect(len(assigned) == len(set(assigned)), f"{case} some file is read twice.")
        expect(sorted(assigned) == files, f"{case} some file is not read by any worker.")
        expect(
            max(sizes) - min(sizes) <= 1, f"{case} the numbers of files are too unequal: {sizes}."
        )
        reordered = [
            answer(generator.permutation(files).tolist(), i, workers) for i in range(workers)
        ]
        expect(
            sorted(file for part in reordered for file in part) == files,
            "If the machines list the files in different orders, some are read twice. Sort first.",
        )
