import numpy as np
import pandas as pd
import pytest

import course_utils as cu

ROWS = np.arange(300)
NOISE = np.random.default_rng(0).normal(size=300)


def test_each_column_gets_its_kind():
    columns = {
        "row": (ROWS, "identifier"),
        "customerID": (ROWS // 2 * 917, "identifier"),
        "email": ([f"p{n}@example.org" for n in ROWS], "identifier"),
        "paid": (ROWS * 917, "number"),
        "body mass index": (NOISE, "number"),
        "town": ([f"town {n % 40}" for n in ROWS], "category"),
        "ticked": ([1, None] * 150, "category"),
        "flag": (NOISE > 0, "category"),
        "day": (pd.date_range("2024-01-01", periods=300), "date"),
        "year": ([2024] * 300, "constant"),
        "empty": ([None] * 300, "constant"),
        "review": ([f"it came after {n} days" for n in ROWS], "free text"),
        "感想": ([f"とても良い商品でした{n}" for n in ROWS], "free text"),
    }
    table = pd.DataFrame({name: values for name, (values, _) in columns.items()})
    assert list(cu.describe_table(table)["kind"]) == [kind for _, kind in columns.values()]
    assert cu.describe_table(table, {"row": "number"}).loc["row", "kind"] == "number"
    with pytest.raises(ValueError, match="'town' can be"):
        cu.describe_table(table, {"town": "number"})


@pytest.mark.parametrize(
    ("values", "task", "wanted"),
    [
        (NOISE, "auto", "regression"),
        (ROWS % 5, "auto", "classification"),
        (ROWS % 5, "regression", "regression"),
        (ROWS % 20, "classification", "classification"),
        (["a", "b", None] * 100, "auto", "classification"),
    ],
)
def test_the_task_is_guessed_or_overruled(values, task, wanted):
    assert cu.choose_task(pd.DataFrame({"y": values}), "y", task) == wanted


@pytest.mark.parametrize(
    ("values", "label", "task", "words"),
    [
        (NOISE, "Churnd", "auto", "nearest is 'churned'"),
        (NOISE, "", "auto", "Set `label`"),
        (NOISE, "churned", "regress", "`task` must be"),
        (NOISE[:29], "churned", "auto", "Only 29 rows"),
        (["no"] * 50, "churned", "auto", "one class"),
        (["a", "b"] * 50, "churned", "regression", "needs numbers"),
        (ROWS.astype(str), "churned", "auto", "300 classes"),
        ([*NOISE, np.inf], "churned", "auto", "infinite"),
        (pd.date_range("2024-01-01", periods=50), "churned", "auto", "dates"),
    ],
)
def test_an_unusable_label_is_explained(values, label, task, words):
    with pytest.raises(ValueError, match=words):
        cu.choose_task(pd.DataFrame({"age": 1, "churned": values}), label, task)


def test_a_leak_explains_the_label_and_noise_or_an_identifier_does_not():
    left = pd.Series(ROWS < 30).astype(int)
    reason = [f"reason {n}" if n < 30 else None for n in ROWS]
    table = pd.DataFrame({"reason": reason, "noise": NOISE, "name": [f"p{n:03}" for n in ROWS]})
    scores = cu.score_alone(table, left, "classification")
    assert scores["reason"] > 0.95 and scores.drop("reason").max() < 0.1
    scores = cu.score_alone(table, pd.Series(np.exp(NOISE)), "regression")
    assert scores["noise"] > 0.95 and scores.drop("noise").max() < 0.1


def test_new_rows_must_have_the_old_columns_and_kinds():
    old = pd.DataFrame({"age": [1.5], "town": ["York"]})
    cu.check_like(pd.DataFrame({"town": [np.nan], "age": [3], "more": [1]}), old)
    with pytest.raises(ValueError, match="no column 'town'"):
        cu.check_like(old[["age"]], old)
    with pytest.raises(ValueError, match="'age' was a number"):
        cu.check_like(old.assign(age="old"), old)


def test_names_that_cannot_be_drawn_are_numbered(capsys):
    assert cu.figure_labels(["$a_$", "年齢", 3]) == [r"\$a_\$", "[2]", "3"]
    assert "[2] is '年齢'" in capsys.readouterr().out


def test_written_text_stays_text_and_no_file_is_overwritten(tmp_path):
    table = pd.DataFrame({"=a": ["=1+1", "@x", "007", "東京"], "n": [-1, 2, 3, 4]})
    cu.write_table(table, path := tmp_path / "out.csv")
    with pytest.raises(FileExistsError):
        cu.write_table(table[:1], path)
    assert path.read_text("utf-8-sig") == "'=a,n\n'=1+1,-1\n'@x,2\n007,3\n東京,4\n"
