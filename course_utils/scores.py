"""The `results` table: one row a model, the baseline first, each score with its range."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Metric = Callable[[np.ndarray, np.ndarray], float]


def score_table(
    labels: ArrayLike, predictions: Mapping[str, ArrayLike], metric: Metric | None = None
) -> pd.DataFrame:
    """Score each model's predictions for the same held-out rows, with a 95% interval.

    The score is accuracy, with Wilson's interval, unless you pass a `metric(labels, predicted)`.
    That gets a bootstrap interval: the middle 95% of its values on 400 redraws of the rows.
    """
    truth, rows = np.asarray(labels), {}
    for name, values in predictions.items():
        predicted = np.asarray(values)
        if predicted.shape != truth.shape:
            shapes = f"shape {predicted.shape}, but the labels have shape {truth.shape}"
            raise ValueError(f"The predictions of {name!r} have {shapes}.")
        rows[name] = _bootstrap(truth, predicted, metric) if metric else _wilson(truth == predicted)
    return _table(rows)


def fold_table(scores: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """Sum up each model's scores over the folds of a cross-validation: mean, worst and best."""
    return _table({name: (np.mean(s), min(s), max(s)) for name, s in scores.items()})


def _wilson(right: np.ndarray) -> tuple[float, float, float]:
    from scipy.stats import binomtest  # a second to import, so not before it is needed

    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return right.mean(), low, high


def _bootstrap(truth: np.ndarray, predicted: np.ndarray, metric: Metric) -> tuple[float, ...]:
    generator = np.random.default_rng(0)  # the same redraws for every model
    redraws = (generator.integers(len(truth), size=len(truth)) for _ in range(400))
    values = [metric(truth[rows], predicted[rows]) for rows in redraws]
    return metric(truth, predicted), *np.quantile(values, [0.025, 0.975])


def _table(rows: Mapping[str, tuple]) -> pd.DataFrame:
    if list(rows)[:1] != ["baseline"]:
        raise ValueError('The first model must be "baseline": a score means nothing without one.')
    columns = ["score", "low", "high"]
    return pd.DataFrame.from_dict(dict(rows), orient="index", columns=columns, dtype=float)
