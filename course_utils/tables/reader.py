"""Read a learner's table as it was saved. What could be read in two ways is an error or a note.

chardet finds the encoding, CleverCSV the separator and Arrow the cells. `table_types` types them.
"""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mode

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from course_utils.tables import types as table_types

MAX_BYTES = 10**9
WESTERN = "Windows-1252"
HEAD = 50  # the separator and the header are looked for in this many lines


def read_table(
    path: str | Path,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    sheet: str | None = None,
    skip: int | None = None,
    footer: int = 0,
    names: Sequence[str] | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Sequence[str] = table_types.MISSING,
    text: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file of up to 1 GB, and print what had to be assumed.

    encoding, sep: as in "cp1252" and ";".
    sheet: the name of a workbook's sheet.
    skip, footer: how many lines above the header, and below the last row, are no part of the table.
    header: whether there is a line of column names.
    names: names to use in their place.
    decimal: "." or ",", which settles 1.234.
    dayfirst: True or False, which settles 01/02/2024.
    missing: the spellings of a missing value.
    text: the columns to keep as text.
    """
    path = Path(path).expanduser()
    _check_options(skip, footer, header, decimal, dayfirst, names, missing, text)
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.absolute()}.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is over the limit of 1 GB. Lesson 11 streams larger files.")
    if path.suffix.lower() in (".parquet", ".pq"):
        return _parquet(path, text)

    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        data, sep = _sheet_as_csv(path, sheet), ","
    else:
        data = _as_utf8(path.read_bytes(), encoding)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if footer:
        data = data.rstrip().rsplit(b"\n", footer)[0]
    sep = sep or _separator(data, skip or 0)
    if len(sep.encode()) != 1:
        raise ValueError(f"`sep` must be one character, not {sep!r}.")
    cells = _cells(_quote_stray_quotes(data, sep), sep, skip, header, names)
    return table_types.convert(cells, sep, decimal, dayfirst, missing, text)


def _check_options(
    skip: object, footer: object, header: object, decimal: object, dayfirst: object, *lists: object
) -> None:
    if not all(type(count) is int and count >= 0 for count in (skip or 0, footer)):
        raise ValueError("`skip` and `footer` must be whole numbers of at least 0.")
    if header not in (None, True, False) or dayfirst not in (None, True, False):
        raise ValueError("`header` and `dayfirst` must be True or False, without quotes.")
    if decimal not in (None, ".", ","):
        raise ValueError(f'`decimal` must be "." or ",", not {decimal!r}.')
    if any(isinstance(value, str) for value in lists):
        raise ValueError('`names`, `missing` and `text` must be lists, as in ["a"].')


def _parquet(path: Path, text: Sequence[str]) -> pd.DataFrame:
    from pyarrow import parquet

    table, columns = parquet.read_table(path), {}
    table_types.check_names(text, table.column_names)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name in text or pa.types.is_dictionary(column.type):
            columns[name] = column.cast(pa.string())
        elif not name.startswith("__index_level_"):  # pandas' own row numbers
            columns[name] = (
                column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column
            )
    return table_types.to_pandas(pa.table(columns))


def _sheet_as_csv(path: Path, sheet: str | None) -> bytes:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
    except CalamineError as error:
        raise ValueError(f"{path.name} cannot be opened as a workbook: {error}") from None
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
    }
    filled = [name for name in sheets if sheets[name].height]
    if sheet not in filled and (sheet is not None or len(filled) != 1):
        raise ValueError(f"The sheets with cells in {path.name} are {filled}. Choose with `sheet`.")

    def spell(cell: object) -> object:
        if not isinstance(cell, float):
            return cell
        # A stored number is never in doubt, so 1.234 is written 1.2340.
        return re.sub(r"^(-?\d{1,3}\.\d{3})$", r"\g<1>0", repr(cell).removesuffix(".0"))

    rows = sheets[sheet or filled[0]].to_python(skip_empty_area=False)
    csv.writer(out := io.StringIO()).writerows(map(spell, row) for row in rows)
    return out.getvalue().encode()


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
    if encoding is None and b"\0" not in data:
        with suppress(UnicodeDecodeError):
            # Only a check, and in pieces it needs no second copy of the file.
            all(codecs.iterdecode(iter(partial(io.BytesIO(data).read, 2**16), b""), "utf-8"))
            return data.removeprefix(codecs.BOM_UTF8)
    try:
        content = data.decode(encoding or _guess_encoding(data))
    except (UnicodeDecodeError, LookupError) as error:
        remedy = "If it is a text file, name its `encoding`. If it is compressed, unpack it."
        raise ValueError(f"The file cannot be read as text: {error}. {remedy}") from None
    if "\0" in content:
        raise ValueError("The file holds zero bytes, so it is no text, or needs its `encoding`.")
    return content.encode().removeprefix(codecs.BOM_UTF8)


def _guess_encoding(data: bytes) -> str:
    import chardet

    if b"\0" in data:  # UTF-16 or UTF-32, which the start of a file shows beyond doubt
        return chardet.detect(data)["encoding"] or "utf-8"
    # Only bytes above 127 tell encodings apart, and the first of each may lie deep in the file.
    firsts = sorted(map(data.find, set(data.translate(None, bytes(range(128))))))
    early = [found.start() for found in islice(re.finditer(rb"[\x80-\xff]+", data), 500)]
    starts = dict.fromkeys(data.rfind(b"\n", 0, place) + 1 for place in [0, *firsts, *early])
    lines = b"".join(dict.fromkeys(data[at : data.find(b"\n", at) + 1 or None] for at in starts))
    era = chardet.EncodingEra.MODERN_WEB
    rivals = chardet.detect_all(
        lines, ignore_threshold=True, encoding_era=era, prefer_superset=True
    )
    # The commonest encoding wins a near tie, and a file with no word to judge by, as with £5.
    best = max(rivals, key=lambda r: r["confidence"] * (1.25 if r["encoding"] == WESTERN else 1))
    has_words = re.search(rb"[\x80-\xff][@-\xff]|[A-Za-z][\x80-\xff]", lines)
    guess = (has_words and best["encoding"]) or WESTERN
    words = list(dict.fromkeys(re.findall(r"\w*[^\0-\x7f]+\w*", lines.decode(guess))))
    print(f"Note: read as {guess}, which gives {words[:8]}. If that is wrong, set `encoding`.")
    return guess


def _separator(data: bytes, skip: int) -> str:
    import clevercsv

    lines = b"".join(islice(io.BytesIO(data), skip, skip + HEAD))[:20_000].decode(errors="ignore")
    if declared := re.match(r"sep=(.)\n", lines):  # Excel's own way to say it
        return declared[1]
    found = [mark for mark in ",;\t|" if mark in lines]
    if len(found) < 2:
        return (found or [","])[0]
    # With no quotes, one mark that cuts every line alike settles it. Two leave it to chance.
    whole = [] if '"' in lines else [line for line in lines.split("\n")[:-1] if line]
    even = [m for m in found if len({line.count(m) for line in whole}) == 1 and m in whole[0]]
    if len(even) == 1:
        return even[0]
    dialect = clevercsv.Sniffer().sniff(lines, delimiters=found)
    if even or not (dialect and dialect.delimiter):
        raise ValueError(f"The columns may be separated by any of {found}. Choose with `sep`.")
    return dialect.delimiter


def _quote_stray_quotes(data: bytes, sep: str) -> bytes:
    """Quote cells such as `"Big" one` properly: a parser would drop the quotes or swallow rows."""
    end = re.escape(sep) + r"\n"
    quoted = r'"(?:[^"]*+"")*+[^"]*+"'
    sound = rf'(?:[^"]*+(?:(?<![^{end}]){quoted}(?![^{end}])|(?<=[^{end}])(?<![{end}] )"))*+'
    if b'"' not in data or re.fullmatch(rf'{sound}[^"]*+'.encode(), data):
        return data
    # Each match runs over sound text, up to a quoted cell with spaces around it, or a stray quote.
    pattern = rf'({sound}[^"]*+)(?:({quoted}) *(?![^{end}])|("[^{end}]*)|\Z)'

    def mend(match: re.Match) -> bytes:
        before, padded, stray = match.groups(b"")
        return before.rstrip(b" ") + (b'"%s"' % stray.replace(b'"', b'""') if stray else padded)

    return re.sub(pattern.encode(), mend, data)


def _cells(
    data: bytes, sep: str, skip: int | None, header: bool | None, names: Sequence[str] | None
) -> pa.Table:
    """Split the table into named columns of text."""
    stream = io.BytesIO(data)
    above = list(islice(stream, skip or 0))
    head, starts = [], [stream.tell()]
    for row in islice(csv.reader((line.decode() for line in stream), delimiter=sep), HEAD):
        head.append([cell.strip() for cell in row])
        starts.append(stream.tell())
    counts = [sum(map(bool, row)) for row in head]
    if not any(counts):
        raise ValueError("The file holds no table.")
    width = mode([len(row) for row in reversed(head) if any(row)])
    # A title fills few cells. A header fills most, though an index column has no name.
    fullest = max(n for n, row in zip(counts, head, strict=True) if len(row) == width)
    needed = 0.75 * fullest if skip is None and header is not False else 1
    top = next(i for i, n in enumerate(counts) if n and n + (not head[i][0]) >= needed)
    if titles := [" ".join(row).strip() for row in head[:top] if any(row)]:
        print(f"Note: took {titles} for a title. If it is part of the table, set `skip`.")
    below = {pair for row in head[top:] if row != head[top] for pair in enumerate(row)}
    again = [cell for place, cell in enumerate(head[top]) if cell and (place, cell) in below]
    # Names are no numbers or dates, and few of them recur among the values of their column.
    values = [*filter(table_types.is_value, head[top]), *(again if 2 * len(again) > width else [])]
    if header is None and values:
        raise ValueError(
            f"Line {len(above) + top + 1} should name the columns, but holds {values[:3]}. Set "
            "`header` to False if no line does, or to True if these are names; or set `skip`."
        )
    given = [""] * width if header is False else head[top]
    body = pa.py_buffer(data)[starts[top if header is False else top + 1] :]
    if not any(counts[top + (header is not False) :]):
        raise ValueError("The file has column names, but no rows.")

    ragged: list[str] = []

    def uneven(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.replace(sep, "").strip():
            ragged.append(row.text)
        return "error" if ragged else "skip"

    places = [f"column_{n + 1}" for n in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=places),
            pyarrow.csv.ParseOptions(
                delimiter=sep, newlines_in_values=True, invalid_row_handler=uneven
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(places, pa.string()),
                check_utf8=False,  # done already
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        if not ragged:
            raise
        place = (b"\n" + data + b"\n").find(b"\n%s\n" % ragged[0].encode())
        line = data.count(b"\n", 0, place) + 1
        raise ValueError(
            f"Line {line} does not have {width} cells like the others: {ragged[0][:80]!r}. Mend "
            "it, or set `sep` if the separator is wrong, or `skip` or `footer` if other lines "
            "surround the table."
        ) from None
    return _named(table, given, names)


def _named(table: pa.Table, given: list[str], names: Sequence[str] | None) -> pa.Table:
    columns = []
    for index, column in enumerate(table.columns):
        name = given[index] if index < len(given) else ""
        if name or not pc.all(table_types.is_blank(column)).as_py():
            columns.append((name or table.column_names[index], column))
            if index >= len(given) and not names:
                raise ValueError("The rows have more cells than the header. Set `names` or `skip`.")
    if any(given[table.num_columns :]):
        raise ValueError("The header has more names than the rows have cells. Set `sep` or `skip`.")
    names = list(names or (name for name, _ in columns))
    if len(names) != len(columns):
        raise ValueError(f"`names` holds {len(names)} names, for {len(columns)} columns.")
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(f"The column names {repeated} are repeated. Give all columns new `names`.")
    return pa.table([column for _, column in columns], names=names)
