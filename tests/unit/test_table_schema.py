"""A later file is read as the first one was."""

import json

import pandas as pd
import pytest

from course_utils.tables.reading.reader import read_like, read_with_schema


@pytest.fixture
def read_both(tmp_path):
    def read(first, later, first_options=None, **options):
        if isinstance(first, str):
            (path := tmp_path / "first.csv").write_text(first)
        else:
            first.to_excel(path := tmp_path / "first.xlsx", index=False)
        (tmp_path / "later.csv").write_text(later)
        _, schema = read_with_schema(path, **first_options or {})
        return read_like(tmp_path / "later.csv", json.loads(json.dumps(schema)), **options)

    return read


def test_the_schema(tmp_path):
    (path := tmp_path / "a.csv").write_text("price;day\n1.200,5 €;13.02.2024\n")
    _, schema = read_with_schema(path)
    assert [list(column.values()) for column in schema.values()] == [
        ["number", ",", None, "€", None],
        ["date", None, "DMY", None, None],
    ]


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [
        ('a,b\n12.500,"1,5"\n', "a,b\n30.000,2\n", 30_000),
        ("a;b\n900;1,5\n", "a,b\n30.000,2\n", 30_000),
        ("a,b\n25/03/2024,1\n", "a,b\n04/03/2024,1\n", pd.Timestamp("2024-03-04")),
        ("a,b\n25/03/2024,1\n", "a,b\n2024-03-04,1\n", pd.Timestamp("2024-03-04")),
        ("a,b\n1.10,1\nx,2\n", "a,b\n1.10,1\n", "1.10"),
        ("a,b\nx,x\ny,y\n", "a,b\nx,x\n1,y\n2,z\n", "x"),
        ("a,b\n7,1\n", " B ,A\n1,007\n", 7),
        ("a,b\n$7,1\n", "a,b\n8,1\n", 8),
        (pd.DataFrame({"a": [0.25], "b": [1]}), "a,b\n5%,1\n", 0.05),
    ],
)
def test_what_the_first_file_settled_holds_for_the_later_one(read_both, first, later, value):
    table, _ = read_both(first, later)
    assert list(table) == ["a", "b"]
    assert table["a"][0] == value


def test_options_for_values_carry_over_and_options_for_layout_do_not(read_both):
    options = {"skip": 1, "footer": 1, "sep": ";", "missing": ["tbc"], "yearfirst": True}
    first = "Title\nn;region;day\ntbc;NA;24/01/05\n1;EU;24/01/06\nEnd\n"
    table, _ = read_both(first, "n,region,day\ntbc,NA,24/02/03\n", options)
    assert table.isna().sum().tolist() == [1, 0, 0]
    assert list(table.iloc[0, 1:]) == ["NA", pd.Timestamp("2024-02-03")]


def test_every_cell_is_also_given_as_typed(read_both):
    table, typed = read_both("a,b\n1.5,x\n", "id,a,b\n2024.10,2.50, y\n\n007,NA,\n")
    assert typed.to_numpy().tolist() == [["2024.10", "2.50", " y"], ["007", "NA", ""]]
    assert table["a"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("first", "later", "words", "option"),
    [
        ("a\n25/03/2024\n", "a\n03/25/2024\n", "`dayfirst=False`", {"dayfirst": False}),
        ("a;b\n1.5;x\n", "a;b\n1,5;x\n", "`decimal=','`", {"decimal": ","}),
        ("a\n1\n", "a\nsoon\n", r"`missing=\['soon'\]`", {"missing": ["soon"]}),
        ("a\n$1\n", "a\n€1\n", r"unit \$, but here it holds \['€1'\]", None),
        ("a\n5%\n", "a\n5\n", "unit %", None),
        ("a\n5\n", "a\n5%\n", "plain numbers above 1", None),
        ("price\n1\n", "prize\n1\n", "no column 'price'. The nearest is 'prize'", None),
    ],
)
def test_a_later_file_that_does_not_fit_stops(read_both, first, later, words, option):
    with pytest.raises(ValueError, match=f"^later.csv: .*{words}"):
        read_both(first, later)
    if option:
        assert len(read_both(first, later, **option)[0]) == 1


@pytest.mark.parametrize(
    ("first", "later", "words"),
    [
        ("a,b\n0,1\n0,1\n0,1\n25,1\n", "a,b\n25%,1\n", "has percentages"),
        ("a,b\n950,1\n800,1\n", "a,b\n1.2k,1\n", "1.2k"),
    ],
)
def test_a_unit_that_the_first_file_did_not_have_stops_the_reading(read_both, first, later, words):
    with pytest.raises(ValueError, match=words):
        read_both(first, later)
