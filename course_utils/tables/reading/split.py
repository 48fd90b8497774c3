"""Step 2 for a text file: split it into cells. CleverCSV finds the separator, and Arrow splits."""

import io
import re
from collections import Counter
from itertools import dropwhile, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from course_utils.tables.reading.cells import Grid
from course_utils.tables.reading.options import SPACES, Options

SEPARATORS = ",;\t|"
ONE_COLUMN = "\x1f"  # a control character, as the separator of a file that has none
ROW_BYTES = 2**24
QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


def split(data: bytes, options: Options) -> Grid:
    """Return the cells below the lines that `skip` leaves out."""
    skip, sep = options.skip or 0, options.sep
    if declared := re.match(rb'"?sep=([ -~\t])"?\n', data):  # Excel's way to name the separator
        skip, sep = skip or 1, sep or declared[1].decode()
    data = data[sum(map(len, islice(io.BytesIO(data), skip))) :]
    if not data or data.isspace():
        raise ValueError("The file holds no table.")
    if re.match(rb'(?i)\s*(<(\?xml|!doctype|html|table)|\[?\s*\{\s*")', data):
        raise ValueError("The file is HTML, XML or JSON. Save the table as CSV or as xlsx.")
    if sep == SPACES:
        lines = b"\n".join(line.strip() for line in data.splitlines())
        data, sep = re.sub(rf"({QUOTED})|[ \t]+".encode(), lambda m: m[1] or b" ", lines), " "
    sep = sep or _separator(data)
    data = _protect_quotes(data, sep)

    # The table has the width that most cells have. Titles and remarks have other widths.
    _, wider = _parse(b"".join(islice(io.BytesIO(data), 1000)), sep, 1)
    widths = Counter(r.actual_columns for r in reversed(wider) if r.text.strip(sep + " "))
    width = max(widths, key=lambda count: count * widths[count], default=1)
    columns, others = _parse(data, sep, width)
    if others:
        is_other = np.zeros(len(columns[0]) + len(others), bool)
        is_other[[row.number - 1 for row in others]] = True
        places = pa.array(np.cumsum(~is_other) - 1, mask=is_other)
        columns = [column.take(places) for column in columns]
    ragged = _ragged([row for row in others if row.text.strip(sep + " \t")], sep)
    as_r_writes = re.match(rb'.*\n("|1\t)', data)
    return Grid(columns, skip, sep, ragged, may_have_row_names=bool(as_r_writes))


def _separator(data: bytes) -> str:
    import clevercsv

    lines = dropwhile(set(SEPARATORS.encode()).isdisjoint, islice(io.BytesIO(data), 1000))
    sample = b"".join(islice(lines, 50))[:20_000].decode(errors="ignore")
    dialect = clevercsv.Sniffer().sniff(sample or "\n", delimiters=list(SEPARATORS))
    if dialect is None:
        raise ValueError("The separator is not clear. Set `sep`, as in `sep=','` or `sep=';'`.")
    return dialect.delimiter or ONE_COLUMN


def _protect_quotes(data: bytes, sep: str) -> bytes:
    """Quote a cell such as `"Big" one` properly. A parser would lose its quotes, or join rows."""
    other = rf"[^{re.escape(sep)}\n]"  # a character that does not end a cell
    proper = rf'(?:[^"]++|(?<!{other}){QUOTED}(?!{other}))*+'
    if b'"' not in data or re.fullmatch(proper.encode(), data):
        return data

    def protect(match: re.Match) -> bytes:
        before, quoted, stray = match.groups()
        return before + (quoted or b'"%s"' % stray.replace(b'"', b'""'))

    spaces = "" if sep == " " else " *+"
    cell = rf'([{re.escape(sep)}\n]){spaces}(?:({QUOTED}){spaces}(?!{other})|("{other}*))'
    return re.sub(cell.encode(), protect, b"\n" + data)[1:]


def _parse(data: bytes, sep: str, width: int) -> tuple[list[pa.Array], list]:
    """Return the columns of the rows that have `width` cells, and a list of the other rows."""
    others, names = [], [str(place) for place in range(width)]

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    # Arrow knows the number of a row only on one thread. A row must fit in a block.
    reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=ROW_BYTES)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=sep,
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=set_aside,
    )
    as_text = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()),
        check_utf8=False,
        null_values=[""],
        strings_can_be_null=True,
    )
    try:
        table = pyarrow.csv.read_csv(pa.py_buffer(data), reading, parsing, as_text)
    except pa.ArrowInvalid as error:
        if len(data) <= ROW_BYTES:
            raise
        raise ValueError(f"A row may be over the limit of 16 MB. Arrow says: {error}") from None
    return [column.combine_chunks() for column in table.columns], others


def _ragged(rows: list[pyarrow.csv.InvalidRow], sep: str) -> dict[int, list[str]]:
    cells: dict[int, list[str]] = {}
    for width in {row.actual_columns for row in rows}:
        alike = [row for row in rows if row.actual_columns == width]
        columns, _ = _parse("\n".join(row.text for row in alike).encode(), sep, width)
        split_rows = zip(*(column.fill_null("").to_pylist() for column in columns), strict=True)
        cells |= {row.number - 1: list(found) for row, found in zip(alike, split_rows, strict=True)}
    return cells
