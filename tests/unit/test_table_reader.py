"""Text files: each gives the clean table, or stops with the option that does."""

import ast
import gzip
import io
import re
import subprocess
import sys

import pandas as pd
import pytest

import course_utils as cu
from course_utils.tables.reading import options as table_options
from course_utils.tables.reading.reader import read_table

CLEAN = pd.DataFrame(
    {
        "name": ["Zoë, Málaga", 'a 5" disk', "Renée", "François"],
        "zip": ["01234", "20500", "00501", "90210"],
        "price": [1234.5, None, -2.25, 19.99],
        "count": [3, 1200, 7, 0],
        "day": pd.to_datetime(["2024-01-15", "2024-02-03", None, "2023-12-25"]).as_unit("us"),
        "paid": pd.array([True, False, None, True], "boolean"),
    }
)
TEXT = CLEAN.to_csv(index=False)
HEADER, BODY = TEXT.split("\n", 1)
SHOPS = "shop,sales\n" + "".join(f"S{n},{200 + 7 * n}\n" for n in range(12))
SUM = sum(200 + 7 * n for n in range(12))


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read_content


@pytest.fixture
def column(read):
    def read_cells(cells, **options):
        return list(read("a;b\n" + "".join(f"{cell};x\n" for cell in cells), **options)["a"])

    return read_cells


def saved(**options):
    return CLEAN.to_csv(index=False, **options)


SAVED = {
    "plain": TEXT,
    "semicolons and decimal commas": saved(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "tabs": saved(sep="\t"),
    "everything quoted": saved(quoting=1),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": saved(sep="\t").encode("utf-16"),
    "Windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "title": "Sales, final\n\n" + TEXT,
    "padded title": "Sales,2024,,,,\n,,,,,\n" + TEXT,
    "long preamble": "A remark by the bank\n" * 120 + saved(sep=";"),
    "group names": "who,,what,,,\n" + TEXT,
    "Excel's separator line": "sep=;\n" + saved(sep=";"),
    "empty rows": TEXT.replace("\n", "\n,,,,,\n  \n\n"),
    "empty columns": "".join(f",{line},\n" for line in TEXT.splitlines()),
    "separator after the header": f"{HEADER},\n{BODY}",
    "header again": TEXT.replace("Renée", f"{HEADER}\nRenée"),
    "spaces": saved(sep=";").replace(";", " ; "),
    "missing": saved(na_rep="N/A"),
    "None": saved(na_rep="None"),
    "spreadsheet errors": saved(na_rep="#REF!"),
    "month first": saved(date_format="%m/%d/%Y"),
    "short years": saved(date_format="%d/%m/%y"),
    "month names": saved(date_format="%d %b %Y"),
    "weekdays": saved(date_format="%A, %B %d, %Y"),
    "Japanese dates": saved(date_format="%Y年%m月%d日"),
    "bare quote": TEXT.replace('"a 5"" disk"', 'a 5" disk'),
    "protected text": re.sub(r"(zip|\d{5})", r'="\1"', TEXT),
    "accounts": TEXT.replace("1234.5", '"$1,234.50"').replace("-2.25", "($2.25)"),
    "units": re.sub(r"(\.\d+)", r"\1 kg", TEXT),
    "full-width digits": TEXT.replace("1200", "１２００"),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_table(read, way):
    pd.testing.assert_frame_equal(read(SAVED[way]), CLEAN)


def test_the_content_decides_the_format(read):
    pd.testing.assert_frame_equal(read(saved(sep="\t"), "export.xls"), CLEAN)
    pd.testing.assert_frame_equal(read(gzip.compress(TEXT.encode()), "table.csv.gz"), CLEAN)


@pytest.mark.parametrize(
    "path", sorted(cu.data_file("iris.csv").parent.glob("*.csv*")), ids=lambda path: path.name
)
def test_the_course_data_needs_no_option_and_loses_no_row(path):
    table, plain = read_table(path), pd.read_csv(path)
    assert (list(table), len(table)) == (list(plain), len(plain))
    numbers = list(plain.select_dtypes("number"))
    pd.testing.assert_frame_equal(table[numbers], plain[numbers])


def test_any_few_rows_of_the_titanic_need_no_option(read):
    header, *lines = cu.data_file("titanic.csv").read_text().splitlines(keepends=True)
    for start in range(0, 1300, 65):
        assert len(read("".join([header, *lines[start : start + 20]]))) == 20


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["João", "São Paulo"]),
        ("cp1252", ["£5 off", "York"]),
        ("cp1250", ["Małgorzata", "Łódź"]),
        ("cp1251", ["Ольга", "Москва"]),
        ("cp932", ["田中さん", "東京"]),
        ("gbk", ["张伟", "北京"]),
        ("big5", ["陳大文", "台北"]),
        ("cp949", ["김민수", "서울"]),
    ],
)
def test_a_guessed_encoding_is_right_and_is_shown(read, capsys, encoding, words):
    content = "name,city\n" + "Bob,Rome\n" * 30_000 + ",".join(words)
    assert list(read(content.encode(encoding)).iloc[-1]) == words
    assert words[0].split()[0] in capsys.readouterr().out


NUMBERS = "a,b\n" + "".join(f"{n}.5,x{n}\n" for n in range(4))
DOUBTS = {  # the file, the option that the message must offer, and a file with the same table
    "thousands": ("a;b\n1.234;x\n", {"decimal": ","}, "a,b\n1234,x\n"),
    "decimals": ("a;b\n1.234;x\n", {"decimal": "."}, "a,b\n1.234,x\n"),
    "day first": ("a,b\n01/02/2024,x\n", {"dayfirst": True}, "a,b\n2024-02-01,x\n"),
    "month first": ("a,b\n01/02/2024,x\n", {"dayfirst": False}, "a,b\n2024-01-02,x\n"),
    "year first": ("a\n23/02/07\n23/03/28\n", {"yearfirst": True}, "a\n2023-02-07\n2023-03-28\n"),
    "year last": ("a\n23/02/07\n23/03/28\n", {"yearfirst": False}, "a\n2007-02-23\n2028-03-23\n"),
    "two separators": ("m, kg;p, $\n1,5;2,5\n", {"sep": ";"}, '"m, kg","p, $"\n1.5,2.5\n'),
    "one space": ("x y\n30 140\n31 150\n", {"sep": r"\s+"}, "x,y\n30,140\n31,150\n"),
    "aligned": ("  x    y\n 30  1.5\n131  2.5\n", {"sep": r"\s+"}, "x,y\n30,1.5\n131,2.5\n"),
    "one column": ("a\n1,5\n2,5\n", {"sep": "|"}, "a\n1.5\n2.5\n"),
    "no header": ("1,x\n2,y\n", {"header": False}, "column_1,column_2\n1,x\n2,y\n"),
    "no header, all text": (
        "ham\tSee you\nspam\tYou won\nham\tOn my way\n",
        {"header": False},
        "column_1,column_2\nham,See you\nspam,You won\nham,On my way\n",
    ),
    "repeated names": ("a,a\n1,2\n", {"names": ["a_1", "a_2"]}, "a_1,a_2\n1,2\n"),
    "R's row names": (
        '"x"\t"note"\n"1"\t2.5\t\n"2"\t3.5\t\n',
        {"names": ["unnamed_1", "x", "note"]},
        "unnamed_1,x,note\n1,2.5,\n2,3.5,\n",
    ),
    "units": (f"{HEADER}\n,,EUR,pieces,,\n{BODY}", {"header_rows": 2}, TEXT),
    "three headers": (f"{HEADER}\nA,B,C,D,E,F\nG,H,I,J,K,L\n{BODY}", {"header_rows": 3}, TEXT),
    "full row of group names": ("A,B,C,D,E,F\n" + TEXT, {"skip": 1}, TEXT),
    "export details": ("By,Ann\nRows,12\n\n" + SHOPS, {"skip": 3}, SHOPS),
    "title above text": ("Pets\nname,kind\nRex,dog\n", {"skip": 1}, "name,kind\nRex,dog\n"),
    "a name is missing": ("a,,c\n1,2,3\n", {"skip": 0}, "a,column_2,c\n1,2,3\n"),
    "remark below": (TEXT + "\nPrinted today\n", {"footer": 1}, TEXT),
    "padded remark": (TEXT + "Source: shop,,,,,\n,,,,,\n", {"footer": 1}, TEXT),
    "total and remark": (f"{SHOPS}All,{SUM}\n\nPrinted today\n", {"footer": 3}, SHOPS),
    "total and mean": (f"{SHOPS}All,{SUM}\nMean,238\n", {"footer": 2}, SHOPS),
    "total of few rows": (TEXT + "All,,1252.24,1210,,\n", {"footer": 1}, TEXT),
    "word among numbers": (NUMBERS + "TBD,?\n", {"missing": ["?", "TBD"]}, NUMBERS + "NA,NA\n"),
    "rare word": ("a\n" + "1\n" * 30 + "tbc\n", {"missing": ["tbc"]}, "a\n" + "1\n" * 30 + "NA\n"),
    "no such date": (
        TEXT.replace(",7,,", ",7,2024-02-30,"),
        {"missing": ["2024-02-30"]},
        TEXT,
    ),
}


def offered_options(error):
    found = re.findall(r"`(\w+)=([^`]+)`", str(error))
    return [{name: ast.literal_eval(value)} for name, value in found]


@pytest.mark.parametrize("doubt", DOUBTS)
def test_a_doubt_stops_with_the_option_that_gives_the_clean_table(read, doubt):
    content, option, clean = DOUBTS[doubt]
    with pytest.raises(ValueError, match="^table.csv: ") as stop:
        read(content)
    assert option in offered_options(stop.value)
    pd.testing.assert_frame_equal(read(content, **option), read(clean))


@pytest.mark.parametrize(
    ("content", "option", "rows"),
    [
        ("2023,2024\n1,2\n", {"header": True}, 1),
        ("a,b\n13/02/2024,x\n02/13/2024,y\n", {"text": ["a"]}, 2),
        (NUMBERS + "TBD,y\n", {"text": ["a"]}, 5),
        ("size,b\nXL,x\n38,y\n40,z\n", {"header_rows": 1}, 3),
        (TEXT + "Ann,,,,,\n", {"footer": 0}, 5),
        ("a\n1\n2\n3\n4\n5\n15\n", {"footer": 0}, 6),
    ],
)
def test_an_option_can_also_keep_everything(read, content, option, rows):
    with pytest.raises(ValueError) as stop:
        read(content)
    assert option in offered_options(stop.value)
    assert len(read(content, **option)) == rows


@pytest.mark.parametrize("last", [f"合計,{SUM}", f",{SUM}", f'Summa,"{SUM:,}"\n,\n'])
def test_a_total_is_left_out_in_any_language(read, last):
    pd.testing.assert_frame_equal(read(SHOPS + last), read(SHOPS))
    assert len(read(SHOPS + last, footer=0, decimal=".")) == 13


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\nx,1,10\ny,2,20\nz,3,30\n",
        "a,b,c\nx,1,u\ny,2,v\nz,3,\n",
        SHOPS + "Total Wine,300\n",
        SHOPS + "S12,\n",
        "a,b\n" + "".join(f"x{n},0\n" for n in range(9)),
        "a,b\n" + "".join(f"x{n},{2**n}\n" for n in range(12)),
        "a,b\n1,2,\n2,3,\n",
        "review\nfine\nnot good\n",
        'review\n"good, cheap"\nbad\n',
        "shop,2024-01,2024-02\nx,1,2\n",
    ],
)
def test_rows_of_data_are_not_taken_for_anything_else(read, content):
    assert len(read(content)) == content.count("\n") - 1


def test_a_title_directly_above_columns_of_text(read):
    assert list(read("Pets\nname,kind,home\nRex,dog,Rome\n")) == ["name", "kind", "home"]


def test_footer_does_not_count_empty_rows_at_the_end(read):
    pd.testing.assert_frame_equal(read(SHOPS + "Mean,5\n,\n,\n", footer=1), read(SHOPS))


def test_evidence_deep_in_the_file_decides_for_the_whole_column(read):
    table = read("a;b;c;d\n" + "1.234;01/02/2024;7;1\n" * 5000 + "1.234,5;13/02/2024;007;1,5\n")
    assert list(table.iloc[0]) == [1234, pd.Timestamp("2024-02-01"), "7", 1.0]


@pytest.mark.parametrize("bad", ["1,2,3", "1"])
def test_a_bad_row_deep_in_the_file_is_named(read, bad):
    with pytest.raises(ValueError, match=f"Line 30004 does not have 2 cells.*'{bad}'"):
        read('a,b\n1,"x\ny"\n' + "1,2\n" * 30_000 + bad + "\n1,2\n")


def test_stray_quotes_lose_no_row_and_no_character(read):
    notes = ['"Big" one', '"never closed', "#1 choice", 'he said "no"', '"open again']
    table = read('n,note\n9,  "a, b"\n' + "".join(f"1,{note}\n" for note in notes))
    assert list(table["note"]) == ["a, b", *notes]


def test_a_very_long_cell(read):
    assert len(read("a,b\n1," + "word " * 30_000 + "end\n2,x\n")["b"][0]) == 150_003


def test_a_row_over_the_limit_is_explained(read, monkeypatch):
    monkeypatch.setattr("course_utils.tables.reading.split.ROW_BYTES", 100)
    with pytest.raises(ValueError, match="A row may be over the limit"):
        read("a,b\n1," + "word " * 100 + "\n2,x\n")


@pytest.mark.parametrize(
    "codes",
    [
        ["007", "12"],
        ["12345678901234567891", "1"],
        ["+4420794600001", "+4420794600002"],
        ["2.9", "2.1", "2.10"],
        ["0x1F", "12"],
        ["$5", "€5"],
        ["5%", "5"],
        ["1.2k", "3.4k", "950"],
        ["None", "Some"],
        ["10²", "5"],
        ["0", "1", "2", "3+"],
        ["36 months", "60 months"],
        ["true", "false", "true", "maybe"],
        ["2009-10", "2010-11", "2011-12", "2012-13"],
    ],
)
def test_what_only_resembles_a_number_or_a_gap_stays_text(column, codes):
    assert column(codes) == codes


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["5%", "12,3 %", "0"], [0.05, 0.123, 0]),
        (["2.5", "2.50", "+3"], [2.5, 2.5, 3]),
        (["1,23,456.5", "1'000", "5-", "\u22122"], [123456.5, 1000, -5, -2]),
        (["R$ 1\u00a0234,5", "R$ 2"], [1234.5, 2]),
        (["1.5 m²", "20 m²"], [1.5, 20]),
        (["0:00", "08:15:30", "1:05 PM"], pd.to_timedelta(["0h", "08:15:30", "13:05:00"])),
        (["2019-11", "12/2019", "Jan 2020"], pd.date_range("2019-11", periods=3, freq="MS")),
        (["5-Jun-69", "5. März 68"], pd.to_datetime(["1969-06-05", "2068-03-05"])),
        (["2024-06-01T12:00:00+02:00"], [pd.Timestamp("2024-06-01 10:00")]),
        (
            ["2024/06/01 12:30:00 AM GMT+3", "2024/06/01 1:00:00 PM GMT-4"],
            pd.to_datetime(["2024-05-31 21:30", "2024-06-01 17:00"]),
        ),
    ],
)
def test_numbers_dates_and_times(column, cells, values):
    assert column(cells) == list(values)


def test_options_are_not_overruled(column):
    assert column(["1,5", "2,5"], decimal=".") == ["1,5", "2,5"]
    assert column(["2.1", "2.10"], decimal=".") == [2.1, 2.1]
    assert pd.isna(column(["-200.0", "1.5"], missing=[-200])).tolist() == [True, False]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Sales\na,b\n1,2\n", "above the column names, from 'Sales'"),
        ("a,b\nNA,1\nEU,2\n", "['NA'] as missing"),
        ("a,b\n#NUM!,1\n5,2\n", "['#NUM!'] in 'a' as missing"),
        (f"{SHOPS}All,{SUM}\n", "the sum of the others"),
        ('a,b\n"x,1\ny",2\n', "enclose line breaks"),
        ("a;b\n1.250;2,5\n", "1.250 in 'a' with ','"),
        ('a,b\n"1,2",x\n', "decimal commas"),
        ("a,b\n12%,x\n", "12% is 0.12"),
        ("a,b\n08:00,x\n", "as times"),
        ("a,b\n2024-01,x\n", "2024-01 is 2024-01-01"),
        ("a,b\n2024/01/31 9:00 GMT+2,x\n", "is 2024-01-31 07:00"),
        ("a,b\n15-Jan-70,x\n", "between 1969 and 2068"),
    ],
)
def test_an_assumption_is_printed(read, capsys, content, note):
    read(content)
    assert note in capsys.readouterr().out


def test_a_clean_file_reads_like_pandas_and_needs_no_note(read, capsys):
    content = "a,x,c,d\n1,x,1.234,\n2,y,,\n"
    pd.testing.assert_frame_equal(read(content), pd.read_csv(io.StringIO(content)))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", {}, "no table"),
        (",,\n,,\n", {}, "no table"),
        (TEXT, {"skip": 99}, "no table"),
        ("a,b\n", {}, "no rows"),
        (TEXT, {"footer": 99}, "no rows"),
        ("<html><table>", {}, "HTML"),
        ("a,b\nx\0,1\n", {}, "zero bytes"),
        (b"PK\x03\x04 and no more", {}, "as a workbook"),
        (TEXT, {"name": "table.csv.gz"}, "cannot be opened"),
        (TEXT, {"dayfirst": "false"}, "True or False"),
        (TEXT, {"dayfirst": False, "missing": "NA"}, "must be lists"),
        (TEXT, {"text": ["Zpi"]}, "nearest is 'zip'"),
        (TEXT, {"encoding": "ascii"}, "cannot be read as text"),
        (TEXT, {"sep": "tab"}, "one character"),
        (TEXT, {"names": ["a"]}, "1 names, for 6 columns"),
        ("a,b\n13/02/2024,x\n", {"dayfirst": False}, "`dayfirst=True`"),
    ],
)
def test_bad_input_is_refused(read, content, options, words):
    with pytest.raises(ValueError, match=words):
        read(content, **options)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with open(path := tmp_path / "huge.csv", "wb") as file:
        file.truncate(table_options.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="1 GB. Lesson 11"):
        read_table(path)


def test_the_helper_imports_the_reading_libraries_only_to_read():
    late = {"babel", "chardet", "clevercsv", "python_calamine"}
    program = f"import sys, course_utils; sys.exit(len({late} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
