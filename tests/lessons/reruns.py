"""`make test-reruns`: a cell that runs twice, or out of order, must show what it showed before."""

import copy
import random

import pytest
from nbformat.v4 import new_code_cell

from course_cli.files import read_notebook
from course_cli.running import execute
from support.lessons import LESSONS, claims_of


def shown(cell):
    """Every digit and pixel, without the number of the run."""
    return [output.get("text") or output.get("data") for output in cell.outputs]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_cell_can_run_again_in_any_order(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = read_notebook(lesson)
    again = [copy.deepcopy(cell) for cell in notebook.cells if cell.cell_type == "code"]
    random.Random(0).shuffle(again)
    for cell in again:
        cell.id += "-again"
    notebook.cells += [*again, new_code_cell(claims_of(lesson.stem))]

    cells = {cell.id: cell for cell in execute(notebook, lesson.stem).cells}
    for cell in again:
        if "timing" not in cell.metadata.get("tags", []):
            first = cells[cell.id.removesuffix("-again")]
            assert shown(cells[cell.id]) == shown(first), cell.source
