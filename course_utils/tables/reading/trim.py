"""Step 3: cut the table out of the cells, without titles, totals, and empty rows and columns."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading.cells import Column, Grid, is_filled
from course_utils.tables.reading.footer import without_footer
from course_utils.tables.reading.header import find_header, one_column_advice
from course_utils.tables.reading.options import Options, note, option
from course_utils.tables.reading.workbook import keep_types


def trim(grid: Grid, options: Options, earlier: Mapping[str, str]) -> list[tuple[str, Column]]:
    """Return each column of the table, with the name that the file gives it."""
    rows = np.flatnonzero(grid.filled)
    if not len(rows):
        raise ValueError("The file holds no table.")
    names, rows = find_header(grid, rows, options, earlier)
    rows = without_footer(grid, _without_repeated_header(grid, rows, names), options.footer)
    if not len(rows):
        raise ValueError(f"The file has column names, but no rows.{one_column_advice(grid)}")
    _check_widths(grid, rows, options)
    has_gaps = rows[-1] - rows[0] >= len(rows)
    texts = [c.take(rows) if has_gaps else c[rows[0] : rows[-1] + 1] for c in grid.columns]
    names = _name_of_each(grid, names, texts, options.names)
    columns = []
    for place, (name, text) in enumerate(zip(names, texts, strict=True)):
        if name or is_filled(text).any():
            stored = [grid.stored[place][row] for row in rows.tolist()] if grid.stored else None
            column = keep_types(stored) if stored else Column(text)
            columns.append((name or f"column_{place + 1}", column))
    return columns


def rename(columns: list[tuple[str, Column]], names: Sequence[str] | None) -> dict[str, Column]:
    """Give the columns the caller's `names`, if any. No two may have the same name."""
    chosen = [str(name) for name in names or (name for name, _ in columns)]
    if len(chosen) != len(columns):
        raise ValueError(f"`names` holds {len(chosen)} names, for {len(columns)} columns.")
    if repeated := [name for name, count in Counter(chosen).items() if count > 1]:
        new = [f"{n}_{place}" if n in repeated else n for place, n in enumerate(chosen, start=1)]
        raise ValueError(f"The column names {repeated} are repeated. Set {option(names=new)}.")
    return {name: column for name, (_, column) in zip(chosen, columns, strict=True)}


def _without_repeated_header(grid: Grid, rows: np.ndarray, names: list[str]) -> np.ndarray:
    """Files that were joined have the header again."""
    named = [(name, column) for name, column in zip(names, grid.columns, strict=False) if name]
    if len(named) < 2:
        return rows
    again = pa.array(rows)
    for name, column in named:
        again = again.filter(pc.equal(column.take(again), name))
        if not len(again):
            return rows
    note(f"left out {len(again)} row(s) that repeat the column names.")
    return np.setdiff1d(rows, again)


def _check_widths(grid: Grid, rows: np.ndarray, options: Options) -> None:
    is_ragged = np.isin(rows, list(grid.ragged))
    if not is_ragged.any():
        return
    row, advice = rows[is_ragged.argmax()], "Correct that line, or set `sep`."
    if options.header is False and row == rows[0] and not is_ragged.all():
        skip = grid.line(rows[is_ragged.argmin()]) - 1
        advice = f"Correct that line or, if the table starts below it, set {option(skip=skip)}."
    raise ValueError(
        f"Line {grid.line(row)} does not have {len(grid.columns)} cells like the others: "
        f"{grid.quote(row)}. {advice}{one_column_advice(grid)}"
    )


def _name_of_each(
    grid: Grid, names: list[str], texts: list[pa.Array], chosen: Sequence[str] | None
) -> list[str]:
    """Match a header to rows that have more or fewer cells."""
    extra = len(texts) - len(names)
    if any(names[len(texts) :]):
        raise ValueError("The header has more names than the rows have cells. Set `sep` or `skip`.")
    if extra > 0 and chosen and len(chosen) == len(texts):
        return list(chosen)
    # Each row may end in a separator. But R puts the extra cell, the row's name, first.
    is_used = any(is_filled(text).any() for text in texts[len(names) :])
    may_be_r = grid.may_have_row_names and len(pc.unique(texts[0])) == len(texts[0])
    if extra > 0 and not chosen and (is_used or may_be_r):
        added = [f"unnamed_{number + 1}" for number in range(extra)]
        raise ValueError(
            "The rows have more cells than the header has names. If each row starts with its own "
            f"name or number, set {option(names=added + names)}. If the extra cells are at the "
            f"end, set {option(names=names + added * is_used)}."
        )
    return (names + [""] * extra)[: len(texts)]
