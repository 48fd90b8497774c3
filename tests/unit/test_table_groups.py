"""Which rows belong together, how they are split, and how models are compared on them."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import course_utils as cu


def orders(seed=0, customers=120, count=900):
    """Orders whose label is drawn once for each customer."""
    draw = np.random.default_rng(seed)
    who, store, item = (draw.integers(n, size=count) for n in (customers, 12, 80))
    return pd.DataFrame(
        {
            "buyer": [f"B{n}" for n in who],
            "postcode": draw.integers(10_000, 99_999, customers)[who],
            "age": draw.integers(18, 80, customers)[who],
            "store": [f"S{n}" for n in store],
            "floor space": draw.normal(size=12)[store],
            "item": [f"I{n}" for n in item],
            "list price": draw.uniform(1, 9, 80)[item],
            "amount": draw.normal(size=count),
            "y": draw.integers(2, size=customers)[who],
        }
    )


def group_of(table, label="y", group_by=""):
    """Return the group column, and the features that are left."""
    kinds = cu.describe_table(table)["kind"].drop(label)
    rows, labels = cu.clean_table(table, kinds, {}), cu.encode_label(table, label)[0]
    group = cu.find_group(rows, labels, kinds, group_by)
    return group, cu.choose_features(rows, kinds, [], group)


@pytest.mark.parametrize("seed", range(5))
def test_a_customer_is_found_by_structure_and_a_store_stays_a_feature(seed, capsys):
    table = orders(seed)
    group, features = group_of(table)
    assert group == "buyer" and "buyer" not in features and {"store", "item"} <= set(features)
    assert '`group_by` to another column, or to "none"' in capsys.readouterr().out
    assert group_of(table[["store", "floor space", "amount", "y"]])[0] is None
    assert group_of(table[["buyer", "amount", "y"]])[0] == "buyer"
    assert group_of(table.drop(columns="buyer"))[0] == "postcode"
    numbered = table.assign(buyer=table["buyer"].str[1:].astype(int))
    group, features = group_of(numbered)
    assert group == "buyer" and "buyer" not in features


def test_customers_are_found_where_most_have_one_row_and_are_preferred_to_their_orders():
    assert group_of(orders(customers=2000)[["buyer", "age", "amount", "y"]])[0] == "buyer"
    table = orders().rename_axis("order id").reset_index()
    lines = pd.concat([table.assign(amount=table["amount"] + n) for n in range(3)])
    assert group_of(lines.reset_index(drop=True))[0] == "buyer"


def test_patients_numbered_in_blocks_are_found_by_name_or_else_pointed_out(capsys):
    patient, noise = np.arange(600) // 10, np.random.default_rng(0).normal(size=(2, 600))
    table = pd.DataFrame(
        {"patient id": patient, "arm": patient // 20, "x": noise[0], "y": noise[1]}
    )
    assert group_of(table)[0] == "patient id"
    assert group_of(table.rename(columns={"patient id": "week"}))[0] is None
    assert "['week'] have many recurring values" in capsys.readouterr().out


def test_ordinary_columns_are_not_groups():
    assert group_of(cu.read_table(cu.data_file("titanic.csv")), "survived")[0] is None
    table = orders(customers=5000)[["age", "item", "amount"]]
    derived = {"age group": table["age"] // 10, "born": 2024 - table["age"], "y": table["age"] > 50}
    assert group_of(table.assign(**derived))[0] is None
    copies = pd.concat([orders(customers=10**6, count=100)] * 10, ignore_index=True)
    assert group_of(copies.reset_index())[0] is None


def test_group_by_overrules_the_search():
    assert group_of(orders(), group_by="none")[0] is None
    assert group_of(orders(), group_by="store")[0] == "store"
    with pytest.raises(ValueError, match="nearest is 'buyer'"):
        group_of(orders(), group_by="byer")


def test_rows_without_a_customer_are_grouped_with_their_copies():
    rows = pd.DataFrame({"who": ["a", "A ", None, None, None], "x": [1, 2, 3, 3, 4]})
    assert list(cu.group_rows(rows, "who", ["x"])) == [0, 0, 1, 1, 2]
    assert list(cu.group_rows(rows, None, ["x"])) == [0, 1, 2, 2, 3]
    assert list(cu.group_rows(rows, None, ["x"], "apart")) == [0, 1, 2, 3, 4]


def test_groups_stay_whole_and_each_set_gets_its_share_of_a_rare_class():
    groups = pd.Series(np.arange(600) // 3, index=np.arange(600) * 2)
    labels = pd.Series(np.select([groups < 10, groups == 10], [1, 2]), groups.index)
    sets = cu.split_rows(labels, groups, stratify=True)
    assert sorted(np.concatenate(sets)) == list(groups.index)
    assert [groups[rows].nunique() for rows in sets] == [120, 40, 40]
    assert [(labels[rows] == 1).sum() for rows in sets] == [18, 6, 6]
    assert set(sets[2]) != set(cu.split_rows(labels, groups, stratify=True, seed=1)[2])
    assert list(map(len, cu.split_rows(labels, groups, max_rows=200))) == [200, 120, 120]


def test_time_decides_a_split_by_time():
    times = pd.Series(np.random.default_rng(0).integers(40, size=300), name="week")
    groups = pd.Series(np.arange(300) % 20)
    train, validation, test = (times[s] for s in cu.split_rows(groups, groups, times=times))
    assert train.max() < validation.min() and validation.max() < test.min() and 50 < len(test) < 70
    with pytest.raises(ValueError, match="only 3 groups"):
        cu.split_rows(groups, groups % 3)


@pytest.mark.parametrize("name", ["matthews_corrcoef", "root_mean_squared_error"])
def test_the_quick_comparison_equals_the_plain_tables(name, monkeypatch):
    monkeypatch.setattr("course_utils.scores.RESAMPLES", 30)
    truth, guess, groups = np.random.default_rng(0).integers([[3], [3], [40]], size=(3, 200))
    predictions, metric = {"baseline": 0 * truth, "model": guess}, getattr(metrics, name)
    results, differences = cu.compare_models(truth, predictions, "model", metric, groups)
    assert np.allclose(results, cu.score_table(truth, predictions, metric, groups))
    assert np.allclose(
        differences, cu.difference_table(truth, predictions, "model", metric, groups)
    )


# Wilson's lower ends are 0.8865 for 30 out of 30, and 0.7961 for 15 out of 15.
@pytest.mark.parametrize(
    ("metric", "low"),
    [(metrics.accuracy_score, 0.8865), (metrics.balanced_accuracy_score, 1 - 0.2039 / 2**0.5)],
)
def test_a_perfect_accuracy_on_few_rows_is_still_uncertain(metric, low, monkeypatch):
    monkeypatch.setattr("course_utils.scores.RESAMPLES", 30)
    truth = np.arange(30) % 2
    predictions = {"baseline": 0 * truth, "model": truth}
    results, _ = cu.compare_models(truth, predictions, "model", metric, range(30))
    assert np.allclose(results.loc["model"], [1, low, 1], atol=1e-4)
