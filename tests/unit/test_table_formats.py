"""Workbooks and Parquet keep their own types, and the size limit counts expanded data."""

import datetime as dt
import gzip
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from course_utils.tables.reading import options as table_options
from course_utils.tables.reading.reader import read_table


@pytest.fixture
def workbook(tmp_path):
    def save(rows, merge=(), **cells):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for place, value in cells.items():
            book.active[place] = value
        for area in merge:
            book.active.merge_cells(area)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.fixture
def parquet(tmp_path):
    def save(**columns):
        pq.write_table(pa.table(columns), tmp_path / "table.parquet")
        return tmp_path / "table.parquet"

    return save


def test_a_sheet_is_chosen_and_its_stored_numbers_are_never_in_doubt(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        pd.DataFrame({"b": [1]}).to_excel(book, sheet_name="old")
        pd.DataFrame({"a": [1.234, 2.345]}).to_excel(book, sheet_name="new", index=False)
    with pytest.raises(ValueError, match="'old', 'new'.*`sheet='old'`"):
        read_table(path)
    with pytest.raises(ValueError, match="no sheet 'New'"):
        read_table(path, sheet="New")
    assert list(read_table(path, sheet="new", decimal=",")["a"]) == [1.234, 2.345]


def test_text_cells_stay_text_unless_an_option_says_otherwise(workbook):
    path = workbook([["code", "mixed", "day"], ["1.50", 1.234, "2024-01-15"], ["12", "2.5", None]])
    assert list(read_table(path).iloc[0]) == ["1.50", 1.234, pd.Timestamp("2024-01-15")]
    assert list(read_table(path)["mixed"]) == [1.234, 2.5]
    assert list(read_table(path, decimal=".")["code"]) == [1.5, 12]


def test_stored_values_among_text_are_spelt_plainly(workbook):
    rows = [
        ["seat", "at"],
        [12, dt.time(8, 15)],
        ["B5", dt.time(9)],
        [1.234, None],
        ["C\r\n7", None],
    ]
    table = read_table(workbook(rows))
    assert list(table["seat"]) == ["12", "B5", "1.234", "C\n7"]
    assert table["at"][0] == pd.Timedelta("08:15:00")


def test_a_title_merged_cells_and_a_total(workbook):
    rows = [[None if n % 3 else f"site {n}", 10.5 + n] for n in range(6)]
    rows = [["Counts"], ["site", "count"], *rows, ["all", 78]]
    table = read_table(workbook(rows, merge=["A1:B1", "A3:A5", "A6:A8"]))
    assert list(table["site"]) == ["site 0"] * 3 + ["site 3"] * 3


def test_a_formula_with_no_stored_value_stops(workbook):
    with pytest.raises(ValueError, match="book.xlsx: The formula in cell B3 .* no stored value"):
        read_table(workbook([["a", "b"], [1, 2], [3, "=A3*2"]]))


def test_a_distant_cell_takes_no_memory(workbook):
    rows = [["a", "b"], [1, 2]]  # filled out to these cells, the sheet would take 500 GB
    assert read_table(workbook(rows, XFD1048576=" ")).to_numpy().tolist() == [[1, 2]]
    with pytest.raises(ValueError, match="as far as column XFD and row 1048576"):
        read_table(workbook(rows, XFD1048576="x"))


def test_parquet_keeps_its_types(parquet):
    table = read_table(
        parquet(
            id=[2**60 + 1, 2**60 + 2, None],
            answer=pa.array(["no", "no ", "NA"]).dictionary_encode(),
            code=["1", "2", "3"],
            price=[Decimal("1.5")] * 3,
            small=pa.array([1, 2, 3], pa.int8()),
            at=[dt.time(8, 15)] * 3,
        )
    )
    assert list(table.iloc[1]) == [str(2**60 + 2), "no", "2", 1.5, 2, pd.Timedelta("08:15:00")]
    assert (table["answer"][2], table["price"].dtype, table["small"].dtype) == ("NA", float, "int8")


def test_parquet_takes_the_options(parquet):
    path = parquet(a=[-200, 5, 9], b=["x", "none yet", "z"], c=[1, 2, 3])
    options = {"names": list("pqr"), "footer": 1, "missing": ["none yet", "-200"], "text": ["r"]}
    clean = pd.DataFrame({"p": [None, 5], "q": ["x", None], "r": ["1", "2"]})
    pd.testing.assert_frame_equal(read_table(path, **options), clean)


def test_parquet_with_no_rows(parquet):
    with pytest.raises(ValueError, match="no rows"):
        read_table(parquet(a=pa.array([], pa.int64())))


def test_the_limit_applies_to_expanded_data(tmp_path, monkeypatch, workbook, parquet):
    monkeypatch.setattr(table_options, "MAX_BYTES", 100_000)
    (packed := tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"a,b\n" + b"1,2\n" * 30_000))
    for save in (
        lambda: packed,
        lambda: parquet(a=[0] * 20_000),
        lambda: parquet(a=["x" * 1000] * 200),
        lambda: workbook([["x" * 1000]] * 200),
    ):
        assert (path := save()).stat().st_size < 20_000
        with pytest.raises(ValueError, match="over the limit"):
            read_table(path)
