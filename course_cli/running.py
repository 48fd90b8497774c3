"""Run a notebook through papermill, and keep nothing that differs from run to run."""

import re
import sys
import time

import papermill
from nbformat import NotebookNode

from course_cli import files
from course_cli.errors import Failed
from course_cli.kernel import OwnKernel

COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")


def execute(notebook: NotebookNode, name: str, parameters: dict | None = None) -> NotebookNode:
    """Return a copy of `notebook` that has run to its last cell, or raise `Failed`."""
    place, count = "before its first cell", 0

    def note_place(cell: NotebookNode, cell_index: int) -> None:
        nonlocal place, count
        count += 1
        place = f"in code cell {count} ({cell.source.strip().splitlines()[0]})"

    def stop(cell: NotebookNode, cell_index: int, execute_reply: dict) -> None:
        # Left to papermill, `sys.exit(0)` would skip the other cells and count as a success.
        if "raises-exception" not in cell.metadata.tags:
            error = execute_reply["content"]
            lines = [f"{name} failed {place}: {error['ename']}: {error['evalue']}"]
            raise Failed(COLOUR_CODES.sub("", "\n".join(lines + error["traceback"])))

    print(f"{name}: running", file=sys.stderr)
    start = time.monotonic()
    try:
        done = papermill.execute_notebook(
            notebook,
            None,
            parameters,
            kernel_name="python3",
            language="python",
            kernel_manager_class=OwnKernel,
            extra_arguments=["--log-level=CRITICAL"],
            progress_bar={"desc": name, "leave": False, "disable": None},  # on a terminal only
            record_timing=False,
            coalesce_streams=True,
            on_cell_execute=note_place,
            on_cell_error=stop,
        )
    except RuntimeError as error:  # nbclient's DeadKernelError, or a kernel that never started
        raise Failed(f"{name} failed {place}: {error}. Did it run out of memory?") from error
    print(f"{name}: ran in {time.monotonic() - start:.0f} s", file=sys.stderr)

    done.metadata = {**notebook.metadata, "language_info": {"name": "python"}}
    for metadata in [done.metadata, *(cell.metadata for cell in done.cells)]:
        for key in ("papermill", "execution", "widgets"):
            metadata.pop(key, None)
        if metadata.get("tags") == []:
            del metadata["tags"]
    for cell in files.cells_tagged(done, "injected-parameters"):
        cell.id = "injected-parameters"
    return done


def passes_its_check(cell: NotebookNode) -> bool:
    """Say whether an exercise's cell was told, when it ran, that its answer is right."""
    return any("✓ Right." in output.get("text", "") for output in cell.outputs)
