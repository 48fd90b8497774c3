"""New rows on their way in, and results on their way out."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy import linalg

import course_utils as cu


def profile_of(text, folder):
    (path := folder / "train.csv").write_text(text)
    table, schema = cu.read_with_schema(path)
    kinds = cu.describe_table(table, {"ticket": "category"})["kind"]
    codes = cu.find_missing_codes(table, "", {})
    rows = cu.clean_table(table, kinds, codes)
    profile = cu.profile_features(rows[:40], rows[40:], kinds, schema, codes)
    return json.loads(json.dumps(profile))


@pytest.fixture
def read_new(tmp_path):
    lines = ["weight;height;plan;day;ticket;note"] + [
        f"{20 + n * 7 % 60}.{n + 100};{'-200' if n < 3 else f'1,{n}'};"
        f"{['1.10', '1.1', 'Gold'][n % 3]};{n % 28 + 1:02}/03/2023;T{n};we spoke about order {n}"
        for n in range(60)
    ]
    profile = profile_of("\n".join(lines), tmp_path)

    def read(*rows, **options):
        (path := tmp_path / "new.csv").write_text("\n".join([lines[0], *rows]))
        return cu.read_new_rows(path, profile, **options)

    return read


USUAL = "30.000;1,5;1.10;02/03/2031;T900;never seen before"


def test_new_rows_are_read_and_cleaned_as_the_training_rows_were(read_new, capsys):
    other = "31.500;-200; GOLD;01/02/2031;T901;-5"
    rows, as_typed = read_new(USUAL, other)
    assert list(rows["weight"]) == [30_000, 31_500] and list(rows["plan"]) == ["1.10", "gold"]
    assert list(rows["day"].dt.month) == [3, 2] and list(rows["height"].isna()) == [False, True]
    assert [";".join(row) for row in as_typed.to_numpy()] == [USUAL, other]
    said = capsys.readouterr().out
    assert "'ticket', 2 of 2" in said and "'day'" not in said and "'note'" not in said


@pytest.mark.parametrize(
    ("usual", "odd", "name", "words"),
    [
        ("1.10", "Silver", "plan", "never seen in training, such as ['Silver']"),
        ("1,5", "150", "height", "far outside the training range"),
        ("30.000", "30", "weight", "far outside the training range"),
    ],
)
def test_a_few_new_values_are_named_and_mostly_new_values_stop(
    read_new, capsys, usual, odd, name, words
):
    changed = USUAL.replace(usual, odd)
    read_new(USUAL, USUAL, changed)
    said = capsys.readouterr().out
    assert f"{name!r}, 1 of 3" in said and words in said
    with pytest.raises(ValueError, match=f"new.csv .* set `allow_new` to '{name}'"):
        read_new(USUAL, changed, changed)
    assert len(read_new(USUAL, changed, changed, allow_new=name)[0]) == 3


def test_written_text_stays_text_and_no_file_is_overwritten(tmp_path):
    kept = ["007", "2024.10", "-5", "-1,5 %", "+4915112345678", "東京", "a\r=1"]
    formulas = ["=1+1", "@x", "-1+cmd", " +A1", "＝1"]
    table = pd.DataFrame({"=a": kept + formulas})
    cu.write_table(table, path := tmp_path / "out.csv")
    with pytest.raises(FileExistsError):
        cu.write_table(table[:1], path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [cell for (cell,) in csv.reader(file)] == [
            "'=a",
            *kept,
            *("'" + f for f in formulas),
        ]


class Model:
    def save(self, path):
        Path(path).write_text("weights")


def double(rows):
    return [np.multiply(linalg.norm([row]), 2) for row in rows]


def predictor(model, rows, as_typed, about):
    return double(rows)


def save(folder, function=predictor):
    facts = {"Label": "`<b>x</b>`\n# y"}
    return cu.save_results(folder, Model(), {}, pd.DataFrame({"a": [1]}), function, facts, [])


def test_the_script_gets_the_functions_and_imports_that_it_needs(tmp_path):
    script = {"__name__": "predict"}
    exec((save(tmp_path) / "predict.py").read_text(), script)
    assert script["predictor"](None, [1, 2], None, None) == [2, 4]
    assert "- Label: `` `<b>x</b>` # y ``\n" in (tmp_path / "model_card.md").read_text()


def test_a_save_that_fails_leaves_the_folder_as_it_was(tmp_path):
    def needs_a_variable(model, rows, as_typed, about):
        return USUAL

    (tmp_path / "sales.csv").write_text("mine")
    with pytest.raises(ValueError, match="uses the variable `USUAL`"):
        save(tmp_path, needs_a_variable)
    assert [path.name for path in tmp_path.iterdir()] == ["sales.csv"]
    assert (save(tmp_path) / "sales.csv").read_text() == "mine"


@pytest.mark.parametrize("name", ["predictions.csv", "predict.py", "model_card.md", "model"])
def test_no_file_is_replaced_by_a_result(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(FileExistsError, match="`output_folder`"):
        save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_or_a_number_is_refused_as_the_output_folder():
    with pytest.raises(NotADirectoryError, match="is a file"):
        cu.check_output_folder(Path(__file__, "results"))
    with pytest.raises(ValueError, match="Use -r"):
        cu.check_output_folder(2024_10)
