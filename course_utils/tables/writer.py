"""Write a table where it replaces nothing, in a form that is safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import BinaryIO

import pandas as pd

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
SIGNED_NUMBER = re.compile(r" *[+-][\d.,' %$€£¥]*([eE][+-]?\d+)?")


def write_table(table: pd.DataFrame, path: str | Path | BinaryIO) -> None:
    """Write a new CSV file, never over an old one.

    Text that a spreadsheet would run as a formula, such as `=1+1`, gets an apostrophe in front.
    """

    def as_text(cell: object) -> object:
        runs = isinstance(cell, str) and FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell)
        return f"'{cell}" if runs else cell

    safe = table.apply(lambda column: column.map(as_text) if column.dtype.kind == "O" else column)
    # Without the byte-order mark, Excel does not take the file for UTF-8. With "\r\n" as the
    # line ending, a cell that holds either character is quoted, and so cannot start a new row.
    safe.rename(columns=as_text).to_csv(
        path, mode="x", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )
