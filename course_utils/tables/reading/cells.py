"""The forms that a table has between the steps of reading, and what a single cell looks like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading import dates, numbers

MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N", "?", "-", ".")
# These may be real categories, so they count as missing only in columns that are not text.
_WORDS = ("none", "na", "n/a", "n.a.", "null", "nil", "missing", "unknown", "--", "–", "—")
_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#N/A", "#SPILL!", "#CALC!")
NO_VALUE = (*_WORDS, *map(str.upper, _WORDS), *map(str.title, _WORDS), "NaT", *_ERRORS)
_NO_KIND = {"", *MISSING, *NO_VALUE}


@dataclass
class Grid:
    """All cells of a file as text, before the table is found among them. An empty cell is null."""

    columns: list[pa.Array]
    skipped: int = 0  # lines of the file above the first row
    sep: str | None = None
    # Rows with another number of cells. They are empty in `columns`.
    ragged: dict[int, list[str]] = field(default_factory=dict)
    may_have_row_names: bool = False
    stored: Sequence[Sequence[object]] = ()  # a workbook's own values, column by column

    @cached_property
    def filled(self) -> np.ndarray:
        """The number of cells in each row that are not empty."""
        counts = np.zeros(len(self.columns[0]), int)
        for column in self.columns:
            counts += is_filled(column)
        for row, cells in self.ragged.items():
            counts[row] = sum(bool(cell.strip()) for cell in cells)
        return counts

    def row(self, row: int) -> list[str]:
        """Return the cells of a row, without the spaces around them."""
        cells = self.ragged.get(row) or [column[row].as_py() for column in self.columns]
        return [tidy(cell) for cell in cells]

    def cells(self, place: int, rows: np.ndarray) -> list[str]:
        """Return the cells that a column has in a few rows."""
        return [tidy(cell) for cell in self.columns[place].take(rows).to_pylist()]

    def line(self, row: int) -> int:
        """Return the number that an editor shows for a row. Quoted cells can span lines."""
        above = self.columns if self.sep else []
        breaks = sum(pc.sum(pc.count_substring(c[:row], "\n")).as_py() or 0 for c in above)
        return int(self.skipped + row + breaks + 1)

    def quote(self, row: int) -> str:
        """Show the start of a row in a message."""
        return repr((self.sep or ",").join(self.row(row))[:60])


@dataclass
class Column:
    """One column of the table. Each cell is in `text` or, if the file gives it a type, `stored`."""

    text: pa.Array
    stored: pa.Array | None = None

    def as_text(self) -> pa.Array:
        """Return every cell as text."""
        if self.stored is None:
            return self.text
        spelt = pa.array(map(spell, self.stored.to_pylist()), pa.string())
        return pc.coalesce(self.text, spelt)


def spell(value: object) -> str | None:
    """Write a stored value as a person would type it."""
    if value is None or isinstance(value, str):
        return re.sub("\r\n?", "\n", value) if value else None
    return str(value).removesuffix(".0").removesuffix(" 00:00:00")


def tidy(cell: str | None) -> str:
    """Remove the spaces around a cell, and the `="..."` with which exports protect text."""
    cell = (cell or "").strip()
    return cell[2:-1] if cell.startswith('="') and re.fullmatch('="[^"]*"', cell) else cell


def is_filled(column: pa.Array) -> np.ndarray:
    """Say of each cell whether it holds more than spaces."""
    return ~pc.utf8_is_space(column).fill_null(True).to_numpy(zero_copy_only=False)


def without(cells: pa.Array, gaps: pa.Array) -> pa.Array:
    """Make the cells null that are among `gaps`."""
    if not len(gaps):
        return cells
    return pc.if_else(pc.is_in(cells.cast(gaps.type, safe=False), gaps), None, cells)


def kind_of(cell: str) -> str | None:
    """Return the type that a cell seems to have, or None if it has no value."""
    if cell in _NO_KIND:
        return None
    if len(cell) >= 60:
        return "text"
    if numbers.is_number(cell):
        return "number"
    if cell.lower() in ("true", "false"):
        return "boolean"
    if dates.is_time(cell):
        return "time"
    return "date" if dates.is_date(cell) else "text"


def kinds_of(cells: Sequence[str]) -> list[str | None]:
    """Return the type of each cell."""
    return ["number"] * len(cells) if numbers.are_plain(cells) else list(map(kind_of, cells))
