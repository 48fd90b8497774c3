"""Peak memory of lesson 11's streaming pipeline, on some rows and on ten times as many.

The pipeline is taken from the lesson itself. For comparison it also runs with `cache()`, which
keeps every row. Each measurement has a new process.
"""

import multiprocessing
import statistics
import sys
import tempfile
from pathlib import Path

from timing import peak_gb

import course_utils as cu
from course_cli.files import cells_tagged, read_notebook
from course_utils.paths import NOTEBOOKS

SHARDS = 8
FLAT = 1.05  # the most that the peak may grow at ten times the rows


def write_shards(folder: Path, rows: int) -> list[str]:
    """Repeat Adult's rows, in the lesson's seven columns."""
    table = cu.load_adult().select_dtypes("number").assign(married=1, high_income=0)
    heading, *lines = table.to_csv(index=False).splitlines(keepends=True)
    files = [folder / f"train-{number}.csv" for number in range(SHARDS)]
    for path in files:
        with path.open("w") as file:
            file.write(heading)
            file.writelines(lines[row % len(lines)] for row in range(rows // SHARDS))
    return [str(path) for path in files]


def one_epoch(files: list[str], cached: bool) -> tuple[int, float]:
    """Return the number of rows read, and this process's peak memory in MB."""
    cu.setup(0)
    import tensorflow as tf

    lesson: dict = {"tf": tf, "seed": 0, "batch_size": 256, "column_count": 7}
    for cell in cells_tagged(read_notebook(NOTEBOOKS / "11_scaling_out.ipynb"), "streaming"):
        exec(cell.source, lesson)
    batches = lesson["stream"](files).cache() if cached else lesson["stream"](files)
    rows = batches.reduce(0, lambda count, batch: count + tf.shape(batch[1])[0])
    return int(rows), 1000 * peak_gb()


def peak_memory(files: list[str], rows: int, cached: bool, repeats: int) -> float:
    # On Linux, a process started straight from this one would inherit its record of peak memory.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        runs = [pool.apply(one_epoch, (files, cached)) for _ in range(repeats)]
    if any(read != rows for read, _ in runs):
        sys.exit(f"The pipeline read {runs[0][0]:,} of {rows:,} rows.")
    return statistics.median(peak for _, peak in runs)


def main(repeats: int) -> None:
    peaks = []
    print("| Rows | Files | Peak memory, streamed | With `cache()` |\n| --- | --- | --- | --- |")
    for rows in (300_000, 3_000_000):
        with tempfile.TemporaryDirectory() as folder:
            files = write_shards(Path(folder), rows)
            size = sum(Path(file).stat().st_size for file in files) / 1e6
            streamed, cached = (peak_memory(files, rows, cache, repeats) for cache in (False, True))
        print(f"| {rows:,} | {size:.0f} MB | {streamed:.0f} MB | {cached:.0f} MB |", flush=True)
        peaks.append(streamed)
    print(f"\nAt ten times the rows, streaming takes {peaks[1] / peaks[0]:.2f} times the memory.")
    if peaks[1] > FLAT * peaks[0]:
        sys.exit("The pipeline's memory grows with the data.")
