"""What lesson 10 decides about columns, values and labels."""

import numpy as np
import pandas as pd
import pytest

import course_utils as cu

ROWS = np.arange(300)
NOISE = np.random.default_rng(0).normal(size=300)


def drawn(low, high, count=300):
    return np.random.default_rng(1).choice(high - low, count, replace=False) + low


def test_each_column_gets_its_kind():
    columns = {
        "row": (ROWS, "identifier"),
        "customerID": (ROWS // 2 * 917, "identifier"),
        "customer no": (drawn(10**4, 10**6), "identifier"),
        "account": (drawn(10**8, 10**9), "identifier"),
        "client": (np.sort(drawn(10**5, 10**6)), "identifier"),
        "member": (drawn(1000, 3000), "identifier"),
        "email": ([f"p{n}@example.org" for n in ROWS], "identifier"),
        "paid": (ROWS * 917, "number"),
        "salary": (drawn(30_000, 99_000), "number"),
        "body mass index": (NOISE, "number"),
        "start": (pd.to_timedelta(ROWS, unit="min"), "number"),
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
    assert cu.describe_table(table)["kind"].to_dict() == {n: k for n, (_, k) in columns.items()}
    assert cu.describe_table(table, {"row": "number"}).loc["row", "kind"] == "number"
    assert cu.describe_table(table[["email", "flag"]]).loc["email", "kind"] == "free text"
    with pytest.raises(ValueError, match="'town' can be"):
        cu.describe_table(table, {"town": "number"})


def test_categories_ignore_case_and_spaces_unless_they_are_exact(capsys):
    spellings = ["North East", "north  east", "NORTHEAST", "1 12", "11 2", None]
    table = pd.DataFrame({"region": spellings, "gene": ["AA", "Aa", "aa"] * 2})
    kinds = cu.describe_table(table, {"gene": "exact category"})["kind"]
    assert list(cu.clean_table(table, kinds, {}).nunique()) == [3, 3]
    assert "{'region': 'exact category'}" in capsys.readouterr().out


def test_two_encodings_of_one_letter_are_one_category():
    table = pd.DataFrame({"city": ["Z\u00fcrich", "Zu\u0308rich", "Ｔｏｋｙｏ", "Tokyo"]})
    assert list(cu.clean_table(table, {"city": "category"}, {})["city"].value_counts()) == [2, 2]


def test_labels_that_differ_in_case_are_one_class_under_the_commonest_spelling():
    table = pd.DataFrame({"y": ["Yes"] * 3 + ["yes", "No", None] * 20})
    labels, classes = cu.encode_label(table, "y")
    assert classes == ["No", "yes"] and list(np.bincount(labels)) == [20, 23]
    assert len(cu.encode_label(table, "y", kinds={"y": "exact category"})[1]) == 3


@pytest.mark.parametrize(
    ("values", "task", "classes"),
    [
        (NOISE, "auto", []),
        (ROWS % 3, "regression", []),
        (ROWS % 12, "classification", [str(n) for n in range(12)]),
        ([1, 0, None] * 100, "auto", ["0", "1"]),
        (NOISE > 0, "auto", ["False", "True"]),
    ],
)
def test_the_task_is_guessed_or_overruled(values, task, classes):
    assert cu.encode_label(pd.DataFrame({"y": values}), "y", task)[1] == classes


@pytest.mark.parametrize(
    ("values", "label", "task", "words"),
    [
        (NOISE, "Churnd", "auto", "nearest is 'churned'"),
        (NOISE, "", "auto", "Set `label`"),
        (NOISE, "churned", "regress", "`task` must be"),
        (NOISE[:29], "churned", "auto", "Only 29 rows"),
        (["no", "No"] * 50, "churned", "auto", "one class"),
        (["a", "b"] * 50, "churned", "regression", "needs numbers"),
        (ROWS.astype(str), "churned", "auto", "300 classes"),
        ([*NOISE, np.inf], "churned", "auto", "infinite"),
        (pd.date_range("2024-01-01", periods=50), "churned", "auto", "dates"),
    ],
)
def test_an_unusable_label_is_explained(values, label, task, words):
    with pytest.raises(ValueError, match=words):
        cu.encode_label(pd.DataFrame({"age": 1, "churned": values}), label, task)


@pytest.mark.parametrize(
    ("values", "added", "codes"),
    [
        (NOISE, [-200] * 5, [-200]),
        (ROWS * 5, [-200] * 5, [-200]),
        (ROWS * 20, [9999] * 3, [9999]),
        (ROWS % 5 + 1, [98, 99] * 3, [98, 99]),
        (NOISE, [-999.9, 9999] * 3, [-999.9, 9999]),
        (NOISE, [-200], []),
        (NOISE + 100, [0] * 50, []),
        (ROWS % 2, [], []),
        (ROWS % 9 - 3, [], []),
        (ROWS % 7 - 1, [], []),
        (2 ** (ROWS % 8), [], []),
        (np.exp(2 * NOISE).round(), [], []),
    ],
)
def test_a_missing_value_code_repeats_and_lies_far_away(values, added, codes):
    table = pd.DataFrame({"x": [*values, *added]}).reset_index()
    found = cu.find_missing_codes(table, "index", {})
    assert found.get("x", []) == codes
    missing = cu.clean_table(table, {"x": "number"}, found)["x"].isna()
    assert missing.sum() == (len(added) if codes else 0)


def test_a_code_in_the_label_stops_until_it_is_declared_missing_or_real():
    table = pd.DataFrame({"y": [*NOISE, *[-200] * 9]}).reset_index()
    with pytest.raises(ValueError, match=r"`missing_codes` to \{'y': \[-200\]\}.*\{'y': \[\]\}"):
        cu.find_missing_codes(table, "y", {})
    for given, count in [([-200], 300), ([], 309)]:
        codes = cu.find_missing_codes(table, "y", {"y": given})
        assert len(cu.encode_label(table, "y", codes=codes)[0]) == count
    with pytest.raises(ValueError, match="lists of numbers"):
        cu.find_missing_codes(table, "y", {"y": "-200"})


def test_a_leak_explains_the_label_and_noise_or_an_identifier_does_not():
    left, groups = pd.Series(ROWS < 30).astype(int), pd.Series(ROWS)
    reason = [f"reason {n}" if n < 30 else None for n in ROWS]
    table = pd.DataFrame({"reason": reason, "noise": NOISE, "name": [f"p{n:03}" for n in ROWS]})
    scores = cu.score_alone(table, left, groups, classify=True)
    assert scores["reason"] > 0.95 and scores.drop("reason").max() < 0.1
    scores = cu.score_alone(table, pd.Series(np.exp(NOISE)), groups, classify=False)
    assert scores["noise"] > 0.95 and scores.drop("noise").max() < 0.1


def test_the_important_columns_of_a_wide_table_are_found_with_few_predictions():
    names, calls = [f"c{n}" for n in range(2000)], []
    important = set(names[7::250])

    def importance_of(block):
        calls.append(block)
        return len(important.intersection(block))

    kept = cu.shortlist(names, importance_of)
    assert important <= set(kept) and len(calls) + len(kept) < 200
    assert cu.shortlist(names[:60], importance_of) == names[:60]


@pytest.mark.parametrize(
    ("value", "names"),
    [("", []), (None, []), (0, ["0"]), ("a, 0", ["a", "0"]), ("b, c", ["b, c"]), ([0], ["0"])],
)
def test_a_parameter_names_columns_in_any_form_that_papermill_gives(value, names):
    assert cu.column_names(value, pd.DataFrame(columns=["0", "a", "b, c"])) == names


def test_names_that_cannot_be_drawn_are_numbered(capsys):
    assert cu.figure_labels(["$a_$", "年齢", 3]) == [r"\$a_\$", "[2]", "3"]
    assert "[2] is '年齢'" in capsys.readouterr().out
