import io
from decimal import Decimal

import pandas as pd
import pytest

from course_utils import read_table
from course_utils.tables import reader as table_reader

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


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read_content


def assert_clean(table):
    pd.testing.assert_frame_equal(table, CLEAN)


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
    "title": "Sales, final\n\n" + TEXT,
    "padded title": "Sales,2024,,,,\n,,,,,\n" + TEXT,
    "Excel's separator line": "sep=;\n" + saved(sep=";"),
    "empty rows": TEXT.replace("\n", "\n,,,,,\n  \n\n"),
    "empty columns": "".join(f",{line},\n" for line in TEXT.splitlines()),
    "spaces": saved(sep=";").replace(";", " ; "),
    "missing": saved(na_rep="N/A"),
    "None": saved(na_rep="None"),
    "month first": saved(date_format="%m/%d/%Y"),
    "short years": saved(date_format="%d/%m/%y"),
    "month names": saved(date_format="%d %b %Y"),
    "bare quote": TEXT.replace('"a 5"" disk"', 'a 5" disk'),
    "accounts": TEXT.replace("1234.5", '"$1,234.50"').replace("-2.25", "($2.25)"),
    "full-width digits": TEXT.replace("1200", "１２００"),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_table(read, way):
    assert_clean(read(SAVED[way]))


def test_workbooks_and_parquet(tmp_path):
    CLEAN.to_excel(tmp_path / "a.xlsx", index=False, startrow=2, startcol=1)
    assert_clean(read_table(tmp_path / "a.xlsx"))
    CLEAN.set_axis([7, 3, 9, 1]).to_parquet(tmp_path / "a.parquet")
    assert_clean(read_table(tmp_path / "a.parquet"))
    pd.DataFrame({"price": [Decimal("1.5")]}).to_parquet(tmp_path / "b.parquet")
    assert read_table(tmp_path / "b.parquet")["price"].dtype == float


def test_a_sheet_is_chosen_and_its_stored_numbers_are_never_in_doubt(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        CLEAN.to_excel(book, sheet_name="old")
        pd.DataFrame({"a": [1.234, 2.345]}).to_excel(book, sheet_name="new", index=False)
    with pytest.raises(ValueError, match="'old', 'new'.*`sheet`"):
        read_table(path)
    assert list(read_table(path, sheet="new", decimal=",")["a"]) == [1.234, 2.345]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["João", "São Paulo"]),
        ("cp1250", ["Małgorzata", "Łódź"]),
        ("cp1251", ["Ольга", "Москва"]),
        ("cp932", ["田中さん", "東京"]),
        ("gbk", ["张伟", "北京"]),
        ("big5", ["陳大文", "台北"]),
        ("cp949", ["김민수", "서울"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 40_000])
def test_a_guessed_encoding_is_right_and_is_shown(read, capsys, encoding, words, plain_rows):
    content = "name,city\n" + "Bob,Rome\n" * plain_rows + ",".join(words)
    assert list(read(content.encode(encoding)).iloc[-1]) == words
    assert words[0] in capsys.readouterr().out


def test_a_lone_pound_sign_survives(read):
    assert list(read("offer,city\n£5 off,York\n".encode("cp1252"))["offer"]) == ["£5 off"]


@pytest.mark.parametrize(
    ("content", "option", "value", "first_row"),
    [
        ("a;b\n1.234;x\n", "decimal", ",", [1234, "x"]),
        ("a;b\n1.234;x\n", "decimal", ".", [1.234, "x"]),
        ('a,b\n"1,234",x\n', "decimal", ".", [1234, "x"]),
        ("a,b\n01/02/2024,x\n", "dayfirst", True, [pd.Timestamp("2024-02-01"), "x"]),
        ("a,b\n01/02/2024,x\n", "dayfirst", False, [pd.Timestamp("2024-01-02"), "x"]),
        ("a,b\n13/02/2024,x\n02/13/2024,y\n", "text", ["a"], ["13/02/2024", "x"]),
        ("mass, kg;price, EUR\n1,5;2,5\n", "sep", ";", [1.5, 2.5]),
        ("1,x\n2,y\n", "header", False, [1, "x"]),
        ("red,x\nred,y\nblue,x\n", "header", False, ["red", "x"]),
        ("2023,2024\n1,2\n", "header", True, [1, 2]),
        ("a,a\n1,2\n", "names", ["a", "b"], [1, 2]),
        ("a,b,c,d\nrow,1,2,3,4\n", "names", list("nabcd"), ["row", 1, 2, 3, 4]),
        ("a,b\n1,2\n3,4\nPrinted today\n", "footer", 1, [1, 2]),
        ("a,b\nx\0,y\n".encode("utf-32-le") + b"\0", "encoding", None, None),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(read, content, option, value, first_row):
    with pytest.raises(ValueError, match=f"`{option}`"):
        read(content)
    if first_row:
        assert list(read(content, **{option: value}).iloc[0]) == first_row


def test_evidence_deep_in_the_file_decides_for_the_whole_column(read):
    table = read("a;b;c;d\n" + "1.234;01/02/2024;7;1\n" * 5000 + "1.234,5;13/02/2024;007;1,5\n")
    assert list(table.iloc[0]) == [1234, pd.Timestamp("2024-02-01"), "7", 1.0]


@pytest.mark.parametrize("bad", ["1,2,3", "1"])
def test_a_bad_row_deep_in_the_file_is_named(read, bad):
    with pytest.raises(ValueError, match=f"Line 30002 does not have 2 cells.*'{bad}'"):
        read("a,b\n" + "1,2\n" * 30_000 + bad + "\n1,2\n")


def test_stray_quotes_lose_no_row_and_no_character(read):
    notes = ['"Big" one', '"never closed', "#1 choice", 'he said "no"', '"open again']
    table = read('n,note\n9, "a, b"\n' + "".join(f"1,{note}\n" for note in notes))
    assert list(table["note"]) == ["a, b", *notes]


@pytest.mark.parametrize(
    "codes",
    [
        ["007", "12"],
        ["12345678901234567891", "1"],
        ["0x1F", "12"],
        ["$5", "€5"],
        ["None", "Some"],
        ["10²", "5"],
    ],
)
def test_what_only_resembles_a_number_or_a_gap_stays_text(read, codes):
    assert list(read("a,b\n" + "".join(f"{code},1\n" for code in codes))["a"]) == codes


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Sales\na,b\n1,2\n", "['Sales'] for a title"),
        ("a,b\nNA,1\nEU,2\n", "['NA'] for missing"),
        ("a,b\n" + "1,2\n" * 500 + "tbc,2\n", "holds ['tbc']"),
        ("a,b\nx,1\nTotal,1\n", "looks like a total"),
        ('a,b\n"x,1\ny",2\n', "enclose line breaks"),
        ("a;b\n1.250;2,5\n", "1.250 in 'a' with ','"),
        ('a,b\n"1,2",x\n', "decimal commas"),
        ("a,b\n2024-02-30,1\n", "'2024-02-30' is no date"),
    ],
)
def test_an_assumption_is_printed(read, capsys, content, note):
    read(content)
    assert note in capsys.readouterr().out


def test_a_clean_file_reads_like_pandas_and_needs_no_note(read, capsys):
    content = "a,x,c\n1,x,1.234\n2,y,\n"
    pd.testing.assert_frame_equal(read(content), pd.read_csv(io.StringIO(content)))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", {}, "no table"),
        ("a,b\n", {}, "no rows"),
        (TEXT, {"dayfirst": "false"}, "True or False"),
        (TEXT, {"dayfirst": False, "missing": "NA"}, "must be lists"),
        (TEXT, {"text": ["Zpi"]}, "nearest is 'zip'"),
        (TEXT, {"encoding": "ascii"}, "cannot be read as text"),
        (TEXT, {"sep": "tab"}, "one character"),
        ("a,b\n13/02/2024,x\n", {"dayfirst": False}, "`dayfirst` says"),
    ],
)
def test_bad_input_is_refused(read, content, options, words):
    with pytest.raises(ValueError, match=words):
        read(content, **options)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with open(path := tmp_path / "huge.csv", "wb") as file:
        file.truncate(table_reader.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="1 GB. Lesson 11"):
        read_table(path)
