"""What a lesson does around its subject: start quietly, check parameters, show progress."""

import atexit
import functools
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from course_utils.figures.plots import use_course_style

ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "2",
    # Or the first process takes all of a GPU's memory, and a second one finds none.
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
}
CPU_INFO = Path("/proc/cpuinfo")
_import_unfinished = False


def setup(seed: int, onednn: bool = False) -> None:
    """Start TensorFlow quietly, seed every random generator, and set the style of the figures.

    `onednn=True` allows the library oneDNN, which trains large networks faster on some processors.
    It also starts TensorFlow's devices, so you cannot configure them afterwards.
    """
    global _import_unfinished
    check_number("seed", seed, low=0, high=2**31 - 1)
    if _import_unfinished:
        raise RuntimeError(
            "The import of TensorFlow stopped before it finished, and cannot be repeated in this "
            "kernel. Restart the kernel (on Colab: Runtime > Restart session), and run the cells "
            "again from the top."
        )
    for name, value in ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    if not onednn:
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    os.environ["COLUMNS"] = "100"  # or a model's summary takes the width of some terminal
    _import_unfinished = True
    with chatter_hidden():
        import keras
        import tensorflow as tf

        tf.config.list_physical_devices()
        if onednn:  # it logs a harmless error, once, at the first integers that it cannot handle
            with tf.device("CPU"):
                tf.transpose([[1]])
    _import_unfinished = False
    tf.get_logger().setLevel("WARNING")
    keras.utils.set_random_seed(seed)
    np.set_printoptions(precision=3, suppress=True, floatmode="maxprec_equal")
    pd.set_option("display.precision", 3)
    use_course_style()


def cpu_has_bfloat16() -> bool:
    """Tell whether TensorFlow will use a processor's own instructions for bfloat16.

    Without them, or without oneDNN, it emulates bfloat16, which is slower than float32. Only Linux
    lists them in a file. With a GPU the answer is False, because the processor does not train.
    """
    import tensorflow as tf

    if os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "0" or tf.config.list_physical_devices("GPU"):
        return False
    return CPU_INFO.exists() and "avx512_bf16" in CPU_INFO.read_text().split()


@contextmanager
def chatter_hidden() -> Iterator[None]:
    """Hide the log lines that C++ code writes whatever the settings. Show them if it fails."""
    sys.stderr.flush()
    real_stderr = os.dup(2)
    with tempfile.TemporaryFile("w+", errors="replace") as caught:
        os.dup2(caught.fileno(), 2)
        try:
            yield
        except Exception as error:
            caught.seek(0)
            error.add_note(f"The hidden log said:\n{caught.read()}")
            raise
        finally:
            os.dup2(real_stderr, 2)
            os.close(real_stderr)


def check_number(
    name: str, value: object, low: float, high: float = math.inf, whole: bool = True
) -> None:
    """Stop with a message that names the parameter, unless it lies between `low` and `high`."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):  # type: ignore[operator]
        kind = "a whole number" if whole else "a number"
        limits = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"The parameter `{name}` must be {kind} {limits}, not {value!r}.")


def progress(items: Iterable | None, label: str, total: int | None = None) -> tqdm:
    """Loop over `items` while one line shows how far the work is.

    With `items=None` and a `total`, use it in a `with` block and call its `update()` yourself.
    """
    # Plain text with no clock, so that a stored output is the same on every run.
    layout = "{desc}: {bar:20} {n_fmt} of {total_fmt}"
    # Without a position, a bar that was interrupted would push each later one down a line.
    return tqdm(
        items, label, total, file=sys.stdout, mininterval=0.5, bar_format=layout, position=0
    )


def scratch_folder() -> Path:
    """Return a new, empty folder that is deleted when the kernel stops."""
    folder = tempfile.mkdtemp(prefix="course-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@functools.cache
def lesson_folder() -> Path:
    """Return a scratch folder that stays the same, however often a cell asks for it."""
    return scratch_folder()
