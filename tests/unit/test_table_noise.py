"""On pure noise, lesson 10 must say "beats the baseline" in at most one run in twenty.

The lesson's own cells find the groups, split, weight the classes, choose a model and conclude.
Only the four models are replaced, by three that are quick. `NOISE_RUNS=400` measures each rate.
"""

import os
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

import course_utils as cu
from course_cli.files import read_notebook
from course_utils.paths import NOTEBOOKS

RUNS = int(os.environ.get("NOISE_RUNS", 20))
CELLS = {cell.id: cell.source for cell in read_notebook(NOTEBOOKS / "10_your_own_data.ipynb").cells}
BEFORE_TRAINING = ["cell-12", "cell-15", "cell-17", "cell-24", "cell-30", "cell-31", "cell-33"]
AFTER_TRAINING = ["cell-57", "cell-59", "cell-60"]


# scikit-learn's metrics spend a millisecond on checking their input, and a run needs thousands.
def accuracy_score(truth, predicted, sample_weight=None):
    return np.average(truth == predicted, weights=sample_weight)


def balanced_accuracy_score(truth, predicted, sample_weight=1):
    rows = np.bincount(truth, np.ones(len(truth)) * sample_weight)
    right = np.bincount(truth, (truth == predicted) * sample_weight)
    return np.mean(right[rows > 0] / rows[rows > 0])


def root_mean_squared_error(truth, predicted, sample_weight=None):
    return np.average((truth - predicted) ** 2, weights=sample_weight) ** 0.5


QUICK = {f.__name__: f for f in (accuracy_score, balanced_accuracy_score, root_mean_squared_error)}


@pytest.mark.parametrize("name", QUICK)
def test_the_quick_metrics_equal_those_of_scikit_learn(name):
    truth, predicted, weight = np.random.default_rng(0).integers(3, size=(3, 50))
    wanted = getattr(metrics, name)(truth, predicted, sample_weight=weight)
    assert QUICK[name](truth, predicted, weight) == pytest.approx(wanted)


def beats_baseline(table, **parameters):
    lesson = {"cu": cu, "np": np, "pd": pd, "metrics": SimpleNamespace(**QUICK), "display": id}

    def run(*ids):
        for each in ids:
            exec(CELLS[each], lesson)

    def outputs_of(model, features, about):
        outputs = model.predict(lesson["to_matrix"](features, about["encodings"]))
        return outputs.reshape(len(outputs), -1)

    run("cell-02")
    lesson |= {"csv": "noise.csv", "label": "y", "table": table, **parameters}
    lesson |= {"profile": {}, "suspects": []}
    run(*BEFORE_TRAINING, "cell-51", "cell-53")
    matrix = lesson["to_matrix"](lesson["train_features"], lesson["encodings"])
    labels = lesson["labels"][lesson["train"]]
    targets = np.eye(len(lesson["classes"]))[labels] if lesson["classify"] else labels
    trees = [DecisionTreeRegressor(min_samples_leaf=n, random_state=0) for n in (1, 10)]
    models = {str(model): model.fit(matrix, targets) for model in [Ridge(), *trees]}
    lesson |= {"models": models, "outputs_of": outputs_of}
    run(*AFTER_TRAINING)
    return lesson["conclusion"].startswith("The chosen model beats the baseline")


def noise(draw, labels):
    return pd.DataFrame(draw.normal(size=(len(labels), 3)), columns=list("abc")).assign(y=labels)


def repeated(table):
    return pd.concat([table] * 10, ignore_index=True)


def customers(draw, labels):
    who = draw.integers(len(labels), size=8 * len(labels))
    table = noise(draw, labels).assign(who=[f"C{n}" for n in range(len(labels))]).iloc[who]
    return table.assign(c=draw.normal(size=len(who))).reset_index(drop=True)


TABLES = {
    "two classes": lambda draw: noise(draw, draw.integers(2, size=200)),
    "rows repeated ten times": lambda draw: repeated(noise(draw, draw.integers(2, size=100))),
    "one label for each customer": lambda draw: customers(draw, draw.integers(2, size=60)),
    "one number for each customer": lambda draw: customers(draw, draw.normal(size=60)),
    "ten positive rows": lambda draw: noise(draw, np.arange(400) < 10),
    "25 positive rows, repeated": lambda draw: repeated(noise(draw, np.arange(150) < 25)),
    "a skewed number": lambda draw: noise(draw, draw.lognormal(size=100)),
}


@pytest.fixture(autouse=True)
def nothing_is_drawn(monkeypatch):
    for name in ("show_results", "show_differences"):
        monkeypatch.setattr(cu, name, lambda *_, **__: None)


def test_noise_seldom_beats_the_baseline(record_property):
    wins = pd.Series(
        {
            name: sum(beats_baseline(make(np.random.default_rng(n)), seed=n) for n in range(RUNS))
            for name, make in TABLES.items()
        }
    )
    if "NOISE_RUNS" in os.environ:
        record_property("report", f"Runs of {RUNS} that beat the baseline\n{wins.to_string()}")
    assert wins.max() <= RUNS / 20


def test_the_simulation_does_see_a_signal_and_a_model_that_remembers():
    draw = np.random.default_rng(0)
    table = noise(draw, np.zeros(400))
    for labels in (table["a"] > 0, table["a"] > 1.2, table["a"] + table["b"]):
        assert beats_baseline(table.assign(y=labels))
    assert beats_baseline(TABLES["one label for each customer"](draw), group_by="none")
    assert beats_baseline(TABLES["rows repeated ten times"](draw), repeats="apart")
