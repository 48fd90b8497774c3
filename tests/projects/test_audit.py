"""Project B. Each case is the notebook's own code, with some of its text replaced."""

import keras
import pytest

from course_utils.exercises.audit import KNOWN_LATER, flight_delays
from projects.solution_b import FIXES, functions_with

pytestmark = pytest.mark.usefixtures("seeded")


def judge(changes=None, **functions):
    """Judge the fixed study, with other replacements for some of its fixes, or other functions."""
    fixes = [(old, (changes or {}).get(name, new)) for name, (old, new) in FIXES.items()]
    return flight_delays.judge(*(functions_with(fixes) | functions).values())


def test_the_reference_solution_passes_and_is_hardly_more_accurate_than_the_baseline():
    verdict = judge()
    assert verdict.state == "right", verdict.message
    (line,) = (line for line in verdict.message.splitlines() if "Accuracy on the held" in line)
    accuracy, baseline = (float(word.rstrip("%,")) for word in line.split() if "%" in word)
    assert abs(accuracy - baseline) < 2 and 74 < baseline < 78


def test_other_fixes_pass_too():
    changes = {
        "choose_features": '["sched_dep_time", "sched_arr_time"]',
        "split_rows": "rows",  # a split by time
        "evaluate": '"baseline": max(labels.mean(), 1 - labels.mean())',
    }
    verdict = judge(changes)
    assert verdict.state == "right", verdict.message


@pytest.mark.parametrize(
    "changes",
    [
        *({name: old} for name, (old, _) in FIXES.items()),
        {"choose_features": '["sched_dep_time", "distance", "air_time"]'},
        {"make_scaler": "train.concatenate(validation)"},
        {"evaluate": '"baseline": np.mean(labels == 0)'},
    ],
)
def test_each_mistake_is_counted_without_saying_where(changes):
    verdict = judge(changes)
    assert verdict.state == "wrong" and "1 of the 5 mistakes is left" in verdict.message
    assert not any(name in verdict.message for name in FIXES)


def constant_network(scaler, train, validation):
    return keras.Sequential([scaler, keras.layers.Dense(1, "sigmoid", kernel_initializer="zeros")])


@pytest.mark.parametrize(
    ("functions", "words"),
    [
        ({"choose_features": lambda flights: flights[[]]}, "one row for each flight"),
        ({"split_rows": lambda rows: (rows.take(5), rows.skip(5))}, "three data sets"),
        ({"split_rows": lambda rows: [rows.skip(n).take(1) for n in range(3)]}, "every row"),
        ({"make_scaler": lambda *parts: keras.layers.Identity()}, "standardises each feature"),
        ({"choose_threshold": lambda *parts: 0.5}, "the highest accuracy"),
        ({"evaluate": lambda *parts: {"accuracy": 0.9, "baseline": 0.7}}, "on the test rows"),
        ({"evaluate": lambda *parts: 1 / 0}, "`evaluate` stopped with an error"),
        ({"train_network": constant_network}, "The AUC is 0.500"),
    ],
)
def test_a_function_that_no_longer_does_its_job_fails(functions, words):
    verdict = judge(**functions)
    assert verdict.state == "wrong" and words in verdict.message, verdict.message


def test_held_out_flights_come_without_what_is_known_later():
    given = []

    def choose_features(flights):
        given.append(flights)
        return flights[["distance"]]

    judge(choose_features=choose_features, train_network=constant_network)
    train, held_out = given[0], given[-1]
    assert held_out[KNOWN_LATER].isna().all(axis=None)
    assert train.merge(held_out, on=["month", "day", "carrier", "flight", "origin"]).empty
