"""Step 3, at the bottom: find where the data ends. A total is the sum of the rows above it."""

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading import numbers
from course_utils.tables.reading.cells import Grid, kind_of
from course_utils.tables.reading.header import SAMPLE, one_column_advice
from course_utils.tables.reading.options import note, option

MAX_REMARKS = 100
COLUMNS = 50  # the first columns are enough to recognise a total
CERTAIN = 5  # this many numbers do not add up to the next one by chance


def without_footer(grid: Grid, rows: np.ndarray, footer: int | None) -> np.ndarray:
    """Return the rows of data. Leave out a total, and stop at rows that may not be data."""
    if footer == 0 or not len(rows):
        return rows
    if footer:
        is_data = rows <= rows[-1] - footer
        note(f"`footer` left out the rows from {grid.quote(rows[is_data.argmin()])}.")
        rows = rows[is_data]
    if _total(grid, rows) == "certain":
        note(
            f"left out the last row, {grid.quote(rows[-1])}, because it is the sum of the others. "
            "If it is a row of data, set `footer=0`."
        )
        return rows[:-1]
    if not footer:
        _check_end(grid, rows)
    return rows


def _check_end(grid: Grid, rows: np.ndarray) -> None:
    end, cause = len(rows) - _remarks(grid, rows), "is not like the rows above it"
    # A total may have other rows below it, such as a mean.
    for last in range(end - 1, max(end - 4, 1), -1):
        verdict = _total(grid, rows[: last + 1])
        if verdict == "certain" or (verdict and last == end - 1):
            end, cause = last, "may be a total, the sum of the rows above it"
            break
    if end < len(rows):
        first = rows[end]
        keep = "correct it" if first in grid.ragged else "set `footer=0`"
        raise ValueError(
            f"Line {grid.line(first)} {cause}: {grid.quote(first)}. If the data ends before it, "
            f"set {option(footer=int(rows[-1] - first + 1))}. If it is a row of data, {keep}."
            + one_column_advice(grid)
        )


def _remarks(grid: Grid, rows: np.ndarray) -> int:
    """Count the last rows that have the wrong number of cells, or only one cell of text."""
    is_data = (grid.filled[rows] > 1) & ~np.isin(rows, list(grid.ragged))
    end = int(is_data.sum())
    if not end or not 0 < len(rows) - end <= MAX_REMARKS or not is_data[:end].all():
        return 0
    first, before = grid.row(rows[end]), grid.row(rows[end - 1])
    if rows[end] in grid.ragged or rows[end] > rows[end - 1] + 1:
        return len(rows) - end
    place = next(place for place, cell in enumerate(first) if cell or place == len(first) - 1)
    # With two columns, a name and no value is an ordinary row.
    stands_out = grid.filled[rows[:end]].min() > 2 or kind_of(before[place]) != "text"
    return len(rows) - end if stands_out and kind_of(first[place]) == "text" else 0


def _total(grid: Grid, rows: np.ndarray) -> str | None:
    """Say whether it is "certain" or "possible" that the last row is a total."""
    if len(rows) < 3 or rows[-1] in grid.ragged:
        return None
    sample, last = rows[-SAMPLE:], grid.row(rows[-1])[:COLUMNS]
    kinds = [kind_of(cell) for cell in last]
    words = [grid.cells(p, sample) for p, kind in enumerate(kinds) if kind in (None, "text")]
    # A total usually has a label of its own, and no value where a sum makes no sense.
    has_label = any(cells[-1] not in cells[:-1] for cells in words)
    has_gap = any(kind_of(cells[-1]) not in map(kind_of, cells[:-1]) for cells in words)
    places = [place for place, cell in enumerate(last) if numbers.is_number(cell, any_unit=True)]
    # Among many columns, a few add up by chance.
    needed = len(places) / (5 if has_gap else 2)
    terms = []
    for place in places:
        terms.append(_terms(grid, place, rows, has_label))
        if terms.count(0) > len(places) - needed:
            return None
    most = max(terms, default=0)
    if most >= CERTAIN:
        return "certain" if has_label else "possible"
    return "possible" if (most >= 3 and has_label) or (most >= 2 and has_gap) else None


def _terms(grid: Grid, place: int, rows: np.ndarray, has_label: bool) -> int:
    """If a column's last cell is the sum of the others, return how many of them are not zero."""
    sample = grid.cells(place, rows[-SAMPLE:])
    may_cancel = has_label and any("-" in cell or "(" in cell for cell in sample)
    unit = numbers.find_unit(sample)

    def read(text: pa.Array, mark: str) -> np.ndarray:
        return numbers.parse(text, mark, unit).fill_null(0).to_numpy()

    for mark in numbers.likely_marks(sample):
        few = read(pa.array([cell or None for cell in sample], pa.string()), mark)
        # The sample rules out most columns, which saves reading them twice.
        if few[-1] == 0 or not (may_cancel or abs(few[-1]) >= 0.99 * abs(few[:-1].sum())):
            continue
        values = read(pc.utf8_trim_whitespace(grid.columns[place].take(rows)), mark)
        total, others = values[-1], values[:-1]
        is_largest = abs(total) > abs(others).max()
        rounding = 1e-3 if is_largest and values.dtype.kind == "f" else 1e-12
        counts_up = len(values) == 3 and others[1] == 2 * others[0]  # as 1, 2 and 3 do
        if (
            not counts_up
            and total not in others
            and math.isclose(total, others.sum(), rel_tol=rounding)
        ):
            # Positive and negative numbers reach any sum by chance more often.
            return min(int(np.count_nonzero(others)), len(rows) if is_largest else CERTAIN - 1)
    return 0
