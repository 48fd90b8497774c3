"""Write results where they replace nothing, in a form that is safe to open in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

from course_utils.session import scratch_folder

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")


def results_folder(name: str | Path) -> Path:
    """Return the folder `name`, or a temporary one if it is empty. Stop if it holds results."""
    folder = Path(str(name)).expanduser() if name else scratch_folder()
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. `output_folder` must name a folder.")
    if any((folder / result).exists() for result in ["model", "predictions.csv"]):
        raise FileExistsError(f"{folder} holds earlier results. Choose another `output_folder`.")
    return folder


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write a new CSV file, never over an old one.

    Text that a spreadsheet would run as a formula, such as `=1+1`, gets an apostrophe in front.
    """

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell

    safe = table.apply(lambda column: column.map(as_text) if column.dtype.kind == "O" else column)
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    safe.rename(columns=as_text).to_csv(path, mode="x", index=False, encoding="utf-8-sig")
