"""Read a table as it was saved: decode, split, trim, type. What is ambiguous is an error."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from course_utils.tables.reading.cells import Column
from course_utils.tables.reading.decode import decode
from course_utils.tables.reading.options import Options, check_names, check_size
from course_utils.tables.reading.parquet import read_parquet
from course_utils.tables.reading.schema import Schema
from course_utils.tables.reading.split import split
from course_utils.tables.reading.trim import rename, trim
from course_utils.tables.reading.types import convert
from course_utils.tables.reading.workbook import read_sheet

# The first bytes of a file show its format. Its name may be wrong.
PARQUET, WORKBOOKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file of up to 1 GB, and print what had to be assumed.

    encoding, sep: as in "cp1252" and ";".
    sheet: the name of a workbook's sheet.
    skip, footer: how many lines above the header, and below the data, are not part of the table.
    header: whether there is a line of column names.
    header_rows: how many rows the header has. The first holds the names.
    names: names to use in their place.
    decimal: "." or ",", which settles 1.234.
    dayfirst, yearfirst: True or False, which settle 01/02/2024 and 24/01/05.
    missing: the spellings of a missing value.
    text: the columns to keep as text.
    """
    return read_with_schema(path, **options)[0]


def read_with_schema(path: str | Path, **options: Any) -> tuple[pd.DataFrame, Schema]:
    """Like `read_table`, but also return the schema: how each column was read, as plain JSON."""
    with _reading(path, options) as (file, chosen):
        columns, source = _columns(file, chosen, {})
        return convert(columns, chosen, source, {})


def read_like(
    path: str | Path, schema: Schema, **options: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read a later file by the schema of the first one. `options` overrule the schema.

    Return a table with the columns of `schema`, and one with all the file's cells as typed.
    """
    with _reading(path, options) as (file, chosen):
        columns, source = _columns(file, chosen, schema)
        similar = {_folded(name): name for name in columns}
        found = {n: n if n in columns else similar.get(_folded(n), n) for n in schema}
        check_names(found.values(), list(columns))
        chosen = replace(chosen, text=[name for name in schema if found[name] in chosen.text])
        table, _ = convert({name: columns[found[name]] for name in schema}, chosen, source, schema)
        texts = {name: column.as_text().fill_null("") for name, column in columns.items()}
        as_typed = pa.table(texts).to_pandas()
        return table.reindex(as_typed.index), as_typed


@contextmanager
def _reading(path: str | Path, options: dict[str, Any]) -> Iterator[tuple[Path, Options]]:
    """Check the arguments, and put the file's name in front of any error."""
    file, known = Path(path).expanduser(), [field.name for field in fields(Options)]
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"There is no option {unknown[0]!r}. The options are {known}.")
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {file.absolute()}.")
    try:
        check_size(file.stat().st_size)
        yield file, Options(**options)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None


def _columns(file: Path, options: Options, schema: Schema) -> tuple[dict[str, Column], str]:
    """Return the columns of the table, and "parquet", "workbook" or the separator."""
    with file.open("rb") as stream:
        start = stream.read(4)
    if start == PARQUET and file.suffix.lower() not in (".csv", ".tsv", ".txt"):
        found, source = read_parquet(file, options), "parquet"
    else:
        if start in WORKBOOKS:
            grid = read_sheet(file, options)
        else:
            grid = split(decode(file, options.encoding), options)
        earlier = {name: column["type"] for name, column in schema.items()}
        found, source = trim(grid, options, earlier), grid.sep or "workbook"
    columns = rename(found, options.names)
    check_names(options.text, list(columns))
    return columns, source


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
