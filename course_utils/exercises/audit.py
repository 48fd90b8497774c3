"""The check of project B. It describes the five mistakes, so do not read it before the audit."""

from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from sklearn.metrics import roc_auc_score

from course_utils.datasets import load_flights
from course_utils.exercises import Answer, close, expect, kind_of
from course_utils.exercises.project import Project, Split, aligned, draw

HELD_OUT_ROWS = 5000
KNOWN_LATER = ["dep_time", "dep_delay", "arr_time", "arr_delay", "air_time", "late"]
# `docs/projects.md` says how these were fixed.
PASS_MARK, REFERENCE, TOO_GOOD = 0.6, 0.649, 0.85


def _split(seed: int) -> Split:
    flights = load_flights().dropna(subset="arr_delay")
    return draw(flights.assign(late=(flights["arr_delay"] >= 15).astype(int)), HELD_OUT_ROWS, seed)


def _examine(functions: Sequence[Answer], seed: int, report: list[str]) -> Iterator[str]:
    choose_features, split_rows, make_scaler, _, choose_threshold, evaluate = functions
    flights, held_out = _split(seed)

    yield "Each function still does what its docstring says"
    mistakes = [
        _uses_the_future(choose_features, flights),
        _redraws_the_split(split_rows),
        _scales_with_held_out_rows(make_scaler),
        _tunes_on_test_rows(choose_threshold),
        _has_a_wrong_baseline(evaluate),
    ]

    yield "No mistake is left"
    left = (
        f"{sum(mistakes)} of the {len(mistakes)} mistakes {'is' if sum(mistakes) == 1 else 'are'}"
    )
    expect(not any(mistakes), f"{left} left. The hints say where to look.")

    yield "The fixed study reaches the pass mark on held-out flights"
    scores = study(functions, flights, held_out)
    report.append(_scores_text(scores, seed))
    expect(
        scores["auc"] >= PASS_MARK,
        f"The AUC is {scores['auc']:.3f}, and the pass mark is {PASS_MARK:.3f}. Keep the features "
        "that are known on the day before the flight, and train the network as before.",
    )
    expect(
        scores["auc"] < TOO_GOOD,
        "This AUC is too good to be true, which indicates data leakage. Each function must use "
        "only the rows that it is given.",
    )


def study(
    functions: Sequence[Answer], flights: pd.DataFrame, held_out: pd.DataFrame
) -> dict[str, float]:
    """Run the notebook's study on `flights`, and score its network on `held_out` too."""
    choose_features, split_rows, make_scaler, train_network, choose_threshold, evaluate = functions
    features = choose_features(flights.copy()).to_numpy("float32")
    train, validation, test = split_rows(_rows(features, flights["late"]))
    network = train_network(make_scaler(train, validation, test), train, validation)
    threshold = float(choose_threshold(network, validation, test))
    reported = evaluate(network, threshold, train, test)

    day_before = held_out.assign(**dict.fromkeys(KNOWN_LATER, np.nan))
    probabilities = np.ravel(network(choose_features(day_before).to_numpy("float32")))
    return {
        "reported accuracy": float(reported["accuracy"]),
        "reported baseline": float(reported["baseline"]),
        "accuracy": np.mean((probabilities > threshold) == held_out["late"]),
        "baseline": np.mean(held_out["late"] == flights["late"].mode()[0]),
        "auc": roc_auc_score(held_out["late"], probabilities),
    }


def _scores_text(scores: dict[str, float], seed: int) -> str:
    accuracy = "{:.1%}, with a baseline of {:.1%}".format
    lines = {
        "Accuracy that your study reports": accuracy(
            scores["reported accuracy"], scores["reported baseline"]
        ),
        "Accuracy on the held-out flights": accuracy(scores["accuracy"], scores["baseline"]),
        "AUC on the held-out flights": f"{scores['auc']:.3f}, with a baseline of 0.500",
    }
    return (
        f"Scores with {HELD_OUT_ROWS:,} held-out flights (seed {seed})\n{aligned(lines | _MARKS)}"
    )


def _uses_the_future(choose_features: Answer, flights: pd.DataFrame) -> bool:
    features = choose_features(flights.copy())
    expect(
        isinstance(features, pd.DataFrame) and len(features) == len(flights) and features.size,
        "`choose_features` must return a DataFrame with one row for each flight. It returned "
        f"{kind_of(features)}.",
    )
    other_outcomes = {name: flights[name].to_numpy()[::-1] for name in KNOWN_LATER}
    return not features.equals(choose_features(flights.assign(**other_outcomes)))


def _redraws_the_split(split_rows: Answer) -> bool:
    count = 1000
    parts = split_rows(_rows(np.arange(count), np.arange(count) % 2))
    job = "`split_rows` must return three data sets that are not empty: training, validation, test."
    expect(isinstance(parts, tuple | list) and len(parts) == 3, job)
    expect(all(isinstance(part, tf.data.Dataset) for part in parts), job)
    # The rows that each part contains in any of three epochs.
    seen = [
        {int(row[0]) for _ in range(3) for row, _ in part.as_numpy_iterator()} for part in parts
    ]
    expect(all(seen), job)
    if sum(map(len, seen)) > len(set.union(*seen)):
        return True
    expect(len(set.union(*seen)) == count, "`split_rows` must put every row in one of the parts.")
    return False


def _scales_with_held_out_rows(make_scaler: Answer) -> bool:
    values = np.random.default_rng(0).normal([50, -3], [10, 2], (300, 2)).astype("float32")
    same, shifted = _rows(values, np.zeros(300)), _rows(values + 100, np.zeros(300))
    scaled = np.asarray(make_scaler(same, same, same)(values))
    expect(
        close(scaled, (values - values.mean(axis=0)) / values.std(axis=0), 0.01),
        "`make_scaler` must return a layer that standardises each feature.",
    )
    others = [make_scaler(same, shifted, same), make_scaler(same, same, shifted)]
    return not all(close(scaler(values), scaled, 0.01) for scaler in others)


def _tunes_on_test_rows(choose_threshold: Answer) -> bool:
    network, low, high = _identity_network(), _late_above(0.3), _late_above(0.7)
    chosen = [choose_threshold(network, *pair) for pair in [(low, low), (high, high)]]
    expect(
        all(map(_is_number, chosen)) and np.allclose(chosen, [0.3, 0.7], atol=0.11),
        "`choose_threshold` must return the threshold that gives the highest accuracy.",
    )
    with_other_test_rows = [choose_threshold(network, *pair) for pair in [(low, high), (high, low)]]
    return not close(with_other_test_rows, chosen)


def _has_a_wrong_baseline(evaluate: Answer) -> bool:
    # In the first case the majority is on time, and in the second it is late.
    cases = [(0.9, 0.7, {"accuracy": 0.8, "baseline": 0.7})]
    cases += [(0.2, 0.4, {"accuracy": 0.9, "baseline": 0.6})]
    wrong = False
    for train_edge, test_edge, wanted in cases:
        got = evaluate(_identity_network(), 0.5, _late_above(train_edge), _late_above(test_edge))
        expect(
            isinstance(got, dict) and all(_is_number(got.get(name)) for name in wanted),
            '`evaluate` must return a dictionary with the numbers "accuracy" and "baseline".',
        )
        expect(
            close(got["accuracy"], wanted["accuracy"]),
            "`evaluate` must return the accuracy on the test rows, as a fraction.",
        )
        wrong |= not close(got["baseline"], wanted["baseline"])
    return wrong


def _rows(features: np.ndarray, labels: Any) -> tf.data.Dataset:
    table = features.astype("float32").reshape(len(features), -1)
    return tf.data.Dataset.from_tensor_slices((table, np.asarray(labels, dtype="int64")))


def _identity_network() -> keras.Model:
    """Return a network whose predicted probability is its one input."""
    return keras.Sequential([keras.Input((1,)), keras.layers.Identity()])


def _late_above(edge: float) -> tf.data.Dataset:
    probabilities = (np.arange(200) + 0.5) / 200
    return _rows(probabilities, probabilities > edge)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) or getattr(value, "shape", None) == ()


_MARKS = {
    "Pass mark": f"no mistake left, and an AUC of {PASS_MARK:.3f}",
    "Strong reference": f"an AUC of {REFERENCE:.3f} on validation rows",
}

flight_delays = Project(
    names=(
        "choose_features",
        "split_rows",
        "make_scaler",
        "train_network",
        "choose_threshold",
        "evaluate",
    ),
    split=_split,
    examine=_examine,
    targets=aligned({"Metric": "AUC on held-out flights (higher is better)"} | _MARKS),
    hints=[
        "For each function, write down which rows and columns it reads, and ask whether it may "
        "read them. One of the six functions is correct, and each of the others has one mistake. "
        "Each of the next hints names one function.",
        "`choose_features`: the prediction is made on the day before the flight. When does each "
        "column become known? More than one is affected. Compare the column `boat` in lesson 03.",
        "`split_rows`: read the first few test rows twice. Are they the same rows? Lesson 03 "
        "shows what `shuffle` does in each epoch, and which argument prevents that.",
        "`make_scaler`: a mean and a standard deviation are learnt from data, as weights are. "
        "From which rows does lesson 01 compute them?",
        "`choose_threshold`: a threshold is a hyperparameter. Which rows are for making choices, "
        "and which are used only for the final score? See lessons 01 and 05.",
        "`evaluate`: what accuracy do you get with no model, if you predict the majority class of "
        "the training rows for every test row? That is the baseline of lesson 01.",
    ],
)
