"""What the benchmarks share: run a lesson or a peer program, and take medians."""

import inspect
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

import course_utils as cu
from course_cli.files import notebook_bytes, read_notebook


def medians(measure: Callable[[], dict[str, float]], repeats: int) -> pd.Series:
    """Call `measure` several times. It takes both sides of a ratio, so the two alternate."""
    return pd.DataFrame(measure() for _ in range(repeats)).median()


def peak_gb() -> float:
    """Return this process's peak memory. It imports for itself, so a kernel can run it too."""
    import resource
    import sys

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def output_of(*command: object) -> str:
    run = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{command} failed:\n{run.stderr}")
    return run.stdout


def last_json_line(*command: object) -> dict:
    return json.loads(output_of(*command).splitlines()[-1])


def run_lesson(lesson: Path, then: str = "", **parameters: str) -> tuple[NotebookNode, float]:
    """Run All through plain papermill. Return the timed notebook, and the kernel's peak in GB.

    The code in `then` runs as the last cell, after the peak is taken.
    """
    notebook, path = read_notebook(lesson), cu.scratch_folder() / lesson.name
    peak = f"{inspect.getsource(peak_gb)}\nprint(peak_gb())"
    notebook.cells += [new_code_cell(peak), new_code_cell(then)]
    path.write_bytes(notebook_bytes(notebook))
    options = ["--autosave-cell-every=0", "--no-request-save-on-cell-execute"]
    options += [word for pair in parameters.items() for word in ("-r", *pair)]
    output_of(sys.executable, "-m", "papermill", path, path, *options)
    done = read_notebook(path)
    return done, float(done.cells.pop(-2).outputs[0].text)


def seconds(notebook_or_cell: NotebookNode) -> float:
    return notebook_or_cell.metadata.papermill.duration
