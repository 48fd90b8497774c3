"""Step 3, at the top: find the column names. They are words above columns of other values."""

from collections import Counter
from collections.abc import Mapping
from itertools import dropwhile, takewhile

import numpy as np
import pyarrow.compute as pc

from course_utils.tables.reading.cells import Grid, kind_of, kinds_of
from course_utils.tables.reading.options import SPACES, Options, note, option
from course_utils.tables.reading.split import SEPARATORS

SAMPLE = 30  # rows that show what a column holds


def find_header(
    grid: Grid, rows: np.ndarray, options: Options, earlier: Mapping[str, str]
) -> tuple[list[str], np.ndarray]:
    """Return the names, and the rows below them. `earlier` has the types of an earlier file."""
    if not options.sep:
        _check_separator(grid, rows[:SAMPLE])
    if options.header is False:
        return [""] * len(grid.columns), rows
    top = 0 if options.skip is not None else _first_full_row(grid, rows[:1000])
    names, below = grid.row(rows[top]), rows[top + (options.header_rows or 1) :]
    places = range(len(grid.columns))
    kinds = [kinds_of(grid.cells(place, below[:SAMPLE])) for place in places]
    typed = {place: kind for place in places if (kind := _value_kind(kinds[place]))}
    if options.header_rows is None:
        texts = [p for p, n in enumerate(names) if n in options.text or earlier.get(n) == "text"]
        _check_one_header(grid, rows[top], below, [kinds[p] for p in typed if p not in texts])
    if options.header is None and not (earlier and set(earlier) <= set(names)):
        _check_names_are_words(grid, rows[top], below, typed)
    if top:
        # Above columns of text, a title must stand apart, or be much narrower than the table.
        if not typed and 3 * grid.filled[rows[top] - 1] > len(names):
            raise ValueError(
                f"It is not clear which line names the columns. If it is {grid.quote(rows[top])}, "
                f"set {option(skip=grid.line(rows[top]) - 1)}.{one_column_advice(grid)}"
            )
        note(
            f"left out the {top} line(s) above the column names, from {grid.quote(rows[0])}. If "
            "they are part of the table, set `skip=0`."
        )
    return names, below


def one_column_advice(grid: Grid) -> str:
    """Return a sentence for a message, if the first line has no separator."""
    if len(grid.row(0)) > 1 or len(grid.columns) == 1:
        return ""
    return f" If the file has only one column, set {option(sep=_other_than(grid.sep))}."


def _other_than(sep: str | None) -> str:
    return ";" if sep == "|" else "|"


def _first_full_row(grid: Grid, rows: np.ndarray) -> int:
    """A title fills few cells. A header fills most, though an index column has no name."""
    counts = np.sort([grid.filled[row] for row in rows if row not in grid.ragged] or [0])
    usual = counts[-2 if len(counts) > 2 else -1]  # one row may have a remark at its side
    scores = (grid.filled[row] + (not grid.row(row)[0]) for row in rows)
    return next(place for place, score in enumerate(scores) if score >= 0.75 * usual)


def _value_kind(kinds: list[str | None]) -> str | None:
    """Return the type of a column that, after a few words at its top, is not text."""
    present = [kind for kind in kinds if kind]
    rest = list(dropwhile("text".__eq__, present))
    words = len(present) - len(rest)
    if not rest or words > 4 or (words and len(rest) < 2):
        return None
    kind, count = Counter(rest).most_common(1)[0]
    return kind if kind != "text" and count >= 0.7 * len(rest) else None


def _check_one_header(grid: Grid, top: int, below: np.ndarray, kinds: list[list]) -> None:
    """Stop at further rows that have only words where their columns have values."""
    wordy = [set(row) - {None} == {"text"} for row in zip(*kinds, strict=True)]
    if extra := len(list(takewhile(bool, wordy))):
        last = below[extra - 1]
        raise ValueError(
            f"Line {grid.line(last)} has words where its columns have values: {grid.quote(last)}. "
            f"If the column names are in line {grid.line(top)}, set {option(header_rows=extra + 1)}"
            f". If they are in line {grid.line(last)}, set {option(skip=grid.line(last) - 1)}. If "
            f"line {grid.line(below[0])} is a row of data, set `header_rows=1`."
        )
    for row, has_words in zip(below, wordy[:10], strict=False):
        if has_words and not grid.filled[row - 1] and grid.filled[row] >= grid.filled[top]:
            raise ValueError(
                f"Line {grid.line(row)} looks like the column names: {grid.quote(row)}. If it is, "
                f"set {option(skip=grid.line(row) - 1)}. If it is a row of data, set "
                "`header_rows=1`."
            )


def _check_names_are_words(grid: Grid, top: int, below: np.ndarray, typed: dict[int, str]) -> None:
    names = grid.row(top)
    values = [n for p, n in enumerate(names) if kind_of(n) in ("number", typed.get(p, "number"))]
    if not typed:  # among text, a value shows itself by occurring again
        for name, column in zip(names, grid.columns, strict=False):
            if name and pc.any(pc.equal(pc.utf8_trim_whitespace(column[top + 1 :]), name)).as_py():
                values.append(name)
    if values:
        other = "a later line names them, set `skip`"
        if top and grid.filled[top - 1]:
            other = f"the line above names them, set {option(skip=grid.line(top - 1) - 1)}"
        raise ValueError(
            f"Line {grid.line(top)} should name the columns, but holds the values {values[:3]}. If "
            "no line names them, set `header=False`. If these are names, set `header=True`. If "
            f"{other}.{one_column_advice(grid)}"
        )


def _check_separator(grid: Grid, rows: np.ndarray) -> None:
    """Stop if another separator would divide the names and the rows equally well."""
    if not grid.sep or len(rows) < 2:
        return
    lines = [grid.sep.join(grid.row(row)) for row in rows]
    is_one_column = len(grid.columns) == 1
    for mark in SEPARATORS.replace(grid.sep, "") + " " * is_one_column:
        parts = [line.split(None if mark == " " else mark) for line in lines]
        alike = [cells for cells in parts if len(cells) == len(parts[-1]) > 1]
        # Words of a name or a sentence are no columns, and a title need not have the separator.
        if mark == " " and not all("number" in map(kind_of, cells) for cells in alike[1:]):
            continue
        if len(alike) == len(parts) or (is_one_column and len(alike) > max(2, len(parts) / 2)):
            found = SPACES if mark == " " else mark
            kept = _other_than(mark) if is_one_column else grid.sep
            raise ValueError(
                f"The columns may be separated by {mark!r}, as in {lines[-1][:60]!r}. If they are, "
                f"set {option(sep=found)}. If not, set {option(sep=kept)}."
            )
