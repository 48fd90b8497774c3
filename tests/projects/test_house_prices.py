"""Project A, and with it the marking that project C shares."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import course_utils as cu
from course_utils import exercises
from course_utils.exercises.house_prices import HELD_OUT_ROWS, prices
from projects import solution_a

INTERVAL = (12_000, 17_000)


def fit_linear(houses):
    encoder = solution_a.make_encoder(houses.drop(columns="price"))
    model = Ridge(10).fit(encoder.transform(houses), np.log(houses["price"]))
    return lambda rows: np.exp(model.predict(encoder.transform(rows)))


def public_table(like):
    return cu.load_houses()[like.columns]


def key(rows):
    return zip(rows["area"], rows["lot_area"], rows["mo_sold"], strict=True)


def fit_lookup(houses):
    known = dict(zip(key(houses), houses["price"], strict=True))
    return lambda rows: [known.get(row, houses["price"].median()) for row in key(rows)]


def centred_on_the_new_rows(houses):
    predict = fit_linear(houses)
    return lambda rows: predict(rows) / predict(rows).mean() * houses["price"].mean()


def constant(value):
    return lambda houses: lambda rows: np.full(len(rows), value)


def test_the_reference_solution_passes(seeded):
    verdict = prices.judge(solution_a.train_model)
    assert verdict.state == "right", verdict.message
    for words in ["Baseline", "Pass mark", "Strong reference", "Your interval"]:
        assert words in verdict.message


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        (constant(160_000), "✗ 3. The score reaches the pass mark"),
        (fit_lookup, "✗ 3. The score reaches the pass mark"),
        (lambda houses: fit_lookup(public_table(houses)), "too good to be true"),
        (lambda houses: fit_linear(public_table(houses)), "shuffled labels"),
        (lambda houses: fit_linear(pd.concat([houses, public_table(houses)])), "shuffled"),
        (lambda houses: fit_linear(prices.training_rows(0)), "shuffled labels"),
        (centred_on_the_new_rows, "different predictions in a smaller table"),
        (lambda houses: lambda rows: rows["price"], "`predict` stopped with an error. KeyError"),
        (lambda houses: lambda rows: 160_000, "one prediction for each"),
        (lambda houses: lambda rows: None, "`predict` returned None"),
        (constant(np.nan), "Impute"),
        (constant(12.0), "transform the predictions back"),
        (constant("dear"), "could not use what your code returned"),
        (lambda houses: 1 / 0, "`train_model` stopped with an error. ZeroDivisionError"),
        (lambda houses: houses, "where `predict` is a function"),
    ],
)
def test_a_wrong_model_is_told_its_mistake(fit, words):
    verdict = prices.judge(lambda houses: (fit(houses), INTERVAL), seed=1)
    assert verdict.state == "wrong" and words in verdict.message, verdict.message


@pytest.mark.parametrize(
    ("interval", "state", "words"),
    [
        ((10_000, 17_000), "right", "held"),
        (np.array([1000, 2000]), "right", "missed: the score is worse"),
        ([30_000, 31_000], "right", "missed: the score is better"),
        ((0, 100_000), "wrong", "the limit is $12,000"),
        ((17_000, 12_000), "wrong", "the lower one first"),
        ((0, np.inf), "wrong", "finite"),
        (15_000, "wrong", "two numbers"),
    ],
)
def test_a_miss_is_reported_and_only_a_useless_interval_fails(interval, state, words):
    verdict = prices.judge(lambda houses: (fit_linear(houses), interval))
    assert verdict.state == state and words in verdict.message, verdict.message


def test_the_predictor_gets_new_rows_without_the_label_or_their_place_in_the_table():
    given = {}

    def train_model(houses):
        given["train"] = houses
        return lambda rows: given.setdefault("held out", rows)["area"] * 100, INTERVAL

    prices.judge(train_model, seed=3)
    train, held_out = given["train"], given["held out"]
    assert train.equals(prices.training_rows(3)) and not train.equals(prices.training_rows(0))
    assert set(cu.load_houses()) - set(held_out) == {"price", "sale_type", "sale_condition"}
    assert list(held_out.index) == list(range(HELD_OUT_ROWS))
    together = pd.concat([train, held_out])
    assert sorted(key(together)) == sorted(key(cu.load_houses()))


def test_a_starter_and_a_call_that_is_not_a_hand_in():
    assert prices.judge(lambda houses: None).state == "not tried"
    assert "check(train_model, seed=seed)" in prices.judge(INTERVAL).message
    assert "return predict, (low, high)" in prices.judge(fit_lookup).message
    with pytest.raises(ValueError, match="`seed` must be a whole number"):
        prices.judge(fit_lookup, seed=-1)


def test_the_last_hint_offers_no_solution(monkeypatch):
    shown = []
    monkeypatch.setattr(exercises, "display", lambda text: shown.append(text.data))
    prices.hint(5)
    prices.hint(6)
    assert "`hint(6)`" in shown[0] and "For more help" not in shown[1]
