"""Scores with their uncertainty: the `results` table, and differences between models."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Metric = Callable[[np.ndarray, np.ndarray], float]
RESAMPLES = 400


def score_table(
    labels: ArrayLike,
    predictions: Mapping[str, ArrayLike],
    metric: Metric | None = None,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Score each model's predictions for the same held-out rows, with a 95% confidence interval.

    The score is accuracy, with Wilson's interval, unless you pass a `metric(labels, predicted)`.
    That gets a bootstrap interval: the middle 95% of its values on 400 resamples of the rows.
    With `groups`, one value for each row, the bootstrap resamples whole groups.
    """
    truth, rows = np.asarray(labels), {}
    for name, predicted in _arrays(truth, predictions).items():
        if metric is None and groups is None:
            rows[name] = _wilson(truth == predicted)
        else:
            rows[name] = _interval(_scores(truth, predicted, metric, groups))
    return _results(rows)


def difference_table(
    labels: ArrayLike,
    predictions: Mapping[str, ArrayLike],
    reference: str,
    metric: Metric | None = None,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Return each other model's score minus the score of `reference`, with a 95% interval.

    This is a paired bootstrap: both models are scored on the same 400 resamples of the rows.
    If the interval contains 0, these rows do not show which of the two models is better.
    `metric` and `groups` are as in `score_table`.
    """
    truth = np.asarray(labels)
    scores = {
        name: _scores(truth, predicted, metric, groups)
        for name, predicted in _arrays(truth, predictions).items()
    }
    return _differences(scores, reference)


def compare_models(
    labels: ArrayLike,
    predictions: Mapping[str, ArrayLike],
    reference: str,
    metric: Callable[..., float],
    groups: ArrayLike,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a `score_table` and a `difference_table` together, quickly even for many rows.

    `metric` must take `sample_weight`, as scikit-learn's metrics do.
    """
    truth, scores = np.asarray(labels), {}
    for name, predicted in _arrays(truth, predictions).items():
        # Equal (label, prediction) pairs are scored once, with their number as the weight.
        pairs, pair_of_row = np.unique(np.c_[truth, predicted], axis=0, return_inverse=True)
        samples = chain([np.arange(len(truth))], _resamples(np.asarray(groups)))
        counts = (np.bincount(pair_of_row.ravel()[s], minlength=len(pairs)) for s in samples)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of absent classes
            scores[name] = np.array([metric(*pairs.T, sample_weight=count) for count in counts])
    results = _results({name: _interval(values) for name, values in scores.items()})
    # By the bootstrap alone, 30 right out of 30 would show no uncertainty.
    strata = {"accuracy_score": np.zeros(len(truth)), "balanced_accuracy_score": truth}
    for name in results.index[1:] if metric.__name__ in strata else []:
        low, high = _wilson_of_mean(truth == np.asarray(predictions[name]), strata[metric.__name__])
        results.loc[name, "low"] = min(results.loc[name, "low"], low)
        results.loc[name, "high"] = max(results.loc[name, "high"], high)
    return results, _differences(scores, reference)


def fold_table(scores: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """Summarise each model's scores over the folds of a cross-validation: mean, lowest, highest."""
    return _results({name: (np.mean(s), min(s), max(s)) for name, s in scores.items()})


def _arrays(truth: np.ndarray, predictions: Mapping[str, ArrayLike]) -> dict[str, np.ndarray]:
    arrays = {name: np.asarray(values) for name, values in predictions.items()}
    for name, predicted in arrays.items():
        if predicted.shape != truth.shape:
            shapes = f"shape {predicted.shape}, but the labels have shape {truth.shape}"
            raise ValueError(f"The predictions of {name!r} have {shapes}.")
    return arrays


def _accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    return np.mean(truth == predicted)


def _wilson(right: np.ndarray) -> tuple[float, ...]:
    from scipy.stats import binomtest  # a second to import, so not before it is needed

    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return right.mean(), low, high


def _wilson_of_mean(right: np.ndarray, strata: np.ndarray) -> tuple[float, float]:
    """Return an interval for the mean of the strata's accuracies. Their squared errors add up."""
    scores, lows, highs = np.transpose([_wilson(right[strata == s]) for s in np.unique(strata)])
    below, above = (np.linalg.norm(ends - scores) / len(scores) for ends in (lows, highs))
    return scores.mean() - below, scores.mean() + above


def _scores(
    truth: np.ndarray, predicted: np.ndarray, metric: Metric | None, groups: ArrayLike | None
) -> np.ndarray:
    """Return the score on all rows, and then the score on each resample."""
    metric = metric or _accuracy
    samples = _resamples(np.arange(len(truth)) if groups is None else np.asarray(groups))
    return np.array([metric(truth, predicted), *(metric(truth[s], predicted[s]) for s in samples)])


def _resamples(groups: np.ndarray) -> Iterator[np.ndarray]:
    generator = np.random.default_rng(0)  # the same resamples for every model
    codes, names = pd.factorize(groups, use_na_sentinel=False)
    for _ in range(RESAMPLES):
        drawn = np.bincount(generator.integers(len(names), size=len(names)), minlength=len(names))
        yield np.repeat(np.arange(len(codes)), drawn[codes])


def _interval(scores: np.ndarray) -> tuple[float, ...]:
    return scores[0], *np.quantile(scores[1:], [0.025, 0.975])


def _differences(scores: Mapping[str, np.ndarray], reference: str) -> pd.DataFrame:
    others = [name for name in scores if name != reference]
    rows = {name: _interval(scores[name] - scores[reference]) for name in others}
    return pd.DataFrame.from_dict(rows, orient="index", columns=["difference", "low", "high"])


def _results(rows: Mapping[str, tuple]) -> pd.DataFrame:
    if list(rows)[:1] != ["baseline"]:
        raise ValueError('The first model must be "baseline": a score means nothing without one.')
    columns = ["score", "low", "high"]
    return pd.DataFrame.from_dict(dict(rows), orient="index", columns=columns, dtype=float)
