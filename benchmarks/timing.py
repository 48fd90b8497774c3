"""What the benchmarks share: run a lesson or a peer program, and take medians."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import nbformat
import pandas as pd
from nbformat import NotebookNode

import course_utils as cu


def medians(measure: Callable[[], dict[str, float]], repeats: int) -> pd.Series:
    """Call `measure` several times. It takes both sides of a ratio, so the two alternate."""
    return pd.DataFrame(measure() for _ in range(repeats)).median()


def last_json_line(*command: object) -> dict:
    run = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{command} failed:\n{run.stderr}")
    return json.loads(run.stdout.splitlines()[-1])


def run_lesson(lesson: Path) -> tuple[NotebookNode, float]:
    """Run All through plain papermill. Return the timed notebook, and the kernel's peak in GB."""
    notebook, path = nbformat.read(lesson, as_version=4), cu.scratch_folder() / lesson.name
    peak = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    notebook.cells.append(nbformat.v4.new_code_cell(peak))
    nbformat.write(notebook, path)
    command = [sys.executable, "-m", "papermill", str(path), str(path), "--autosave-cell-every=0"]
    run = subprocess.run(
        [*command, "--no-request-save-on-cell-execute"], capture_output=True, text=True
    )
    if run.returncode:
        sys.exit(f"{lesson.name} failed:\n{run.stderr}")
    done = nbformat.read(path, as_version=4)
    unit = 1 if sys.platform == "darwin" else 1024
    return done, int(done.cells.pop().outputs[0].text) * unit / 1e9


def seconds(notebook_or_cell: NotebookNode) -> float:
    return notebook_or_cell.metadata.papermill.duration
