"""Prepare the shipped data for TensorFlow Datasets, so that `tfds.load` downloads nothing."""

import contextlib
import functools
import io
import shutil
from pathlib import Path

from course_utils.datasets import data_file
from course_utils.session import scratch_folder


@functools.cache
def tfds_folder(name: str) -> Path:
    """Return a `data_dir` from which `tfds.load(name)` works with no network.

    `name` is "titanic" or "palmer_penguins".
    """
    sources = {"titanic": "titanic.csv", "palmer_penguins": "penguins.csv"}
    if name not in sources:
        raise ValueError(f"The course ships {' and '.join(sources)} for TFDS, not {name!r}.")
    source = data_file(sources[name])

    import tensorflow_datasets as tfds

    import course_utils.penguin_builder  # noqa: F401  (importing a builder registers it)

    folder = scratch_folder()
    if name == "titanic":
        # TFDS takes a file here, under its download name, in place of the download.
        manual = folder / "downloads" / "manual"
        manual.mkdir(parents=True)
        shutil.copyfile(source, manual / "phpMYEkMl.csv")
    tfds.disable_progress_bar()
    with contextlib.redirect_stdout(io.StringIO()):  # it announces a download, and a path
        tfds.builder(name, data_dir=folder).download_and_prepare()
    return folder
