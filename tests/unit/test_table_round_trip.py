"""A random table, saved in any supported way, reads back equal."""

import csv
import datetime as dt
import json

import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from course_utils.tables.reading.reader import read_like, read_table, read_with_schema

QUICK = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
# The first letter keeps a cell from being a number, a date or a mark for a missing value.
WORDS = st.text("abé東Я ,;|\t\n\"'1.", max_size=8).map(lambda rest: f"w{rest}".strip())
CELLS = {
    "int64": st.integers(-(10**12), 10**12),
    "float64": st.none() | st.floats(-1e9, 1e9).map(lambda number: round(number, 4) + 0.5),
    "datetime64[us]": st.none() | st.dates(dt.date(1970, 1, 1), dt.date(2060, 1, 1)),
    "boolean": st.none() | st.booleans(),
    "object": st.none() | WORDS,
}
DATE_FORMATS = {
    "%Y-%m-%d": {},
    "%d %b %Y": {},
    "%Y/%m/%d %H:%M": {},
    "%d.%m.%Y": {"dayfirst": True},
    "%m/%d/%y": {"dayfirst": False},
    "%y/%m/%d": {"yearfirst": True},
}


@st.composite
def tables(draw):
    count = draw(st.integers(1, 12))
    columns = {"Row name": [f"row {n}" for n in range(count)]}
    for place, kind in enumerate(
        draw(st.lists(st.sampled_from(list(CELLS)), min_size=2, max_size=5))
    ):
        cells = st.lists(CELLS[kind], min_size=count, max_size=count)
        cells = cells.filter(lambda found: found[-1] is not None)
        columns[f"Größe {place}"] = pd.Series(draw(cells), dtype=kind)
    return pd.DataFrame(columns)


def values(table):
    return {name: [None if pd.isna(x) else x for x in column] for name, column in table.items()}


@QUICK
@given(
    table=tables(),
    sep=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    date_format=st.sampled_from(list(DATE_FORMATS)),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    lineterminator=st.sampled_from(["\n", "\r\n"]),
    na_rep=st.sampled_from(["", "NA"]),
    suffix=st.sampled_from([".csv", ".csv.gz"]),
)
def test_text(tmp_path, table, suffix, **way):
    table.to_csv(path := tmp_path / f"table{suffix}", index=False, **way)
    # A few rows cannot show the decimal mark or the order of a date.
    options = {"decimal": way["decimal"], **DATE_FORMATS[way["date_format"]]}
    first, schema = read_with_schema(path, **options)
    assert values(first) == values(table)
    later, _ = read_like(path, json.loads(json.dumps(schema)))
    pd.testing.assert_frame_equal(later, first)


@settings(QUICK, max_examples=25)
@given(table=tables(), row=st.integers(0, 3), column=st.integers(0, 2))
def test_workbook(tmp_path, table, row, column):
    table.to_excel(path := tmp_path / "table.xlsx", index=False, startrow=row, startcol=column)
    assert values(read_table(path)) == values(table)


@settings(QUICK, max_examples=25)
@given(table=tables())
def test_parquet(tmp_path, table):
    table.set_axis(table.index**2).to_parquet(path := tmp_path / "table.parquet")
    first, schema = read_with_schema(path)
    assert values(first) == values(table)
    pd.testing.assert_frame_equal(read_like(path, schema)[0], first)
