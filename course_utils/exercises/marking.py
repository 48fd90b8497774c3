"""How projects A and C are marked: train, score on held-out rows, and test for leakage."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_utils.exercises import Answer, Wrong, expect, kind_of
from course_utils.exercises.project import Project, Split, aligned, draw
from course_utils.scores import Metric

Predictor = Callable[[pd.DataFrame], np.ndarray]
Interval = tuple[float, float]
# Trains an answer on some rows. The predictor may use files, so it works inside a `with` block.
Trainer = Callable[[Answer, pd.DataFrame], AbstractContextManager[tuple[Predictor, Interval]]]

ONLY_GIVEN_ROWS = (
    "Learn only from the rows that `train_model` is given. Do not load the table again, and do "
    "not use a table or a trained model from another cell."
)


@dataclass(frozen=True)
class Marking:
    """The problem, and its marks. `docs/projects.md` says how they were fixed."""

    label: str
    split: Callable[[int], Split]
    train: Trainer
    metric: Metric
    metric_name: str
    number_format: str
    constant: Callable[[pd.Series], Any]  # what the baseline predicts, given the training labels
    baseline_name: str
    pass_mark: float
    reference: float  # better than the pass mark, so the two say which direction is better
    too_good: float
    widest_interval: float

    def project(self, hints: Sequence[str]) -> Project:
        direction = "higher" if self.reference > self.pass_mark else "lower"
        targets = {"Metric": f"{self.metric_name} ({direction} is better)", **self._marks()}
        targets["Widest useful interval"] = f"{self._text(self.widest_interval)} from low to high"
        return Project(("train_model",), self.split, self.examine, aligned(targets), hints)

    def examine(self, answers: Sequence[Answer], seed: int, report: list[str]) -> Iterator[str]:
        (answer,) = answers
        train, held_out = self.split(seed)
        features, labels = held_out.drop(columns=self.label), held_out[self.label].to_numpy()
        baseline = self.baseline(train, held_out)

        yield "`train_model` returns a predictor and an interval"
        with self.train(answer, train.copy()) as (predict, interval):
            yield "The predictor makes one prediction for each held-out row"
            predictions = predict(features.copy())
            score = self.metric(labels, predictions)
            report += [self._scores(score, baseline, len(labels), seed)]
            report += [self._whether_it_held(score, interval)]

            yield "The score reaches the pass mark"
            expect(
                self._reaches(score, self.pass_mark),
                f"Your score is {self._text(score)}, and the pass mark is "
                f"{self._text(self.pass_mark)}. Improve the model on validation rows.",
            )

            yield "A prediction does not depend on the other rows"
            _expect_same_in_a_small_table(predict, features, predictions)

        yield "The model learns only from the rows that it is given"
        expect(
            not self._reaches(score, self.too_good),
            f"This score is too good to be true, which indicates data leakage. {ONLY_GIVEN_ROWS}",
        )
        with self.train(answer, self._with_shuffled_labels(train, seed)) as (predict, _):
            shuffled = self.metric(labels, predict(features.copy()))
        expect(
            not self._reaches(shuffled, baseline + (self.pass_mark - baseline) / 3),
            f"Trained on shuffled labels, your model still scores {self._text(shuffled)}, which is "
            f"much better than the baseline. That indicates data leakage. {ONLY_GIVEN_ROWS}",
        )

        yield "The interval is narrow enough to be useful"
        width = interval[1] - interval[0]
        expect(
            round(width, 9) <= self.widest_interval,
            f"Its width is {self._text(width)}, and the limit is "
            f"{self._text(self.widest_interval)}. More validation rows give a narrower interval.",
        )

    def baseline(self, train: pd.DataFrame, held_out: pd.DataFrame) -> float:
        constant = np.full(len(held_out), self.constant(train[self.label]))
        return self.metric(held_out[self.label].to_numpy(), constant)

    def _with_shuffled_labels(self, train: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Return a third of the rows: that is quick, and lets any leaked rows outnumber them."""
        rows, _ = draw(train, len(train) * 2 // 3, seed)
        labels = np.random.default_rng(seed).permutation(rows[self.label].to_numpy())
        return rows.assign(**{self.label: labels})

    def _reaches(self, score: float, mark: float) -> bool:
        return score >= mark if self.reference > self.pass_mark else score <= mark

    def _text(self, number: float) -> str:
        return self.number_format.format(number)

    def _marks(self) -> dict[str, str]:
        return {
            "Pass mark": self._text(self.pass_mark),
            "Strong reference": f"{self._text(self.reference)} on validation rows",
        }

    def _scores(self, score: float, baseline: float, count: int, seed: int) -> str:
        lines = {"Your model": self._text(score)}
        lines["Baseline"] = f"{self._text(baseline)} ({self.baseline_name})"
        title = f"{self.metric_name} on {count:,} held-out rows (seed {seed})"
        return f"{title}\n{aligned(lines | self._marks())}"

    def _whether_it_held(self, score: float, interval: Interval) -> str:
        low, high = interval
        start = f"Your interval, {self._text(low)} to {self._text(high)},"
        if low <= score <= high:
            return f"{start} held: it contains the score."
        side = "better" if self._reaches(score, low) else "worse"
        return (
            f"{start} missed: the score is {side} than you expected. A miss does not fail the "
            "project, because a correct 95% interval also misses about one time in twenty."
        )


def predictor_and_interval(returned: Any) -> tuple[Answer, Interval]:
    """Unpack what `train_model` returned."""
    form = "End `train_model` with `return predict, (low, high)`"
    expect(
        isinstance(returned, tuple | list) and len(returned) == 2,
        f"{form}. It returned {kind_of(returned)}.",
    )
    predict, interval = returned
    expect(callable(predict), f"{form}, where `predict` is a function. It is {kind_of(predict)}.")
    try:
        low, high = map(float, interval)
    except (TypeError, ValueError):
        raise Wrong(f"{form}, with two numbers. The interval is {kind_of(interval)}.") from None
    expect(
        np.isfinite([low, high]).all() and low <= high,
        f"The interval must be two finite numbers, the lower one first. It is ({low}, {high}).",
    )
    return predict, (low, high)


def one_for_each_row(predictions: Any, rows: pd.DataFrame) -> np.ndarray:
    """Return the predictions as a flat array. One column, as Keras returns it, is accepted."""
    array = np.asarray(predictions)
    expect(
        array.shape in [(len(rows),), (len(rows), 1)],
        f"`predict` got {len(rows)} rows, and must return one prediction for each. It returned "
        f"{kind_of(predictions)}.",
    )
    return array.ravel()


def _expect_same_in_a_small_table(
    predict: Predictor, features: pd.DataFrame, predictions: np.ndarray
) -> None:
    # Rows with similar predictions are not typical, so their own statistics would be far off.
    chosen = np.argsort(predictions, kind="stable")[:40]
    again, before = predict(features.iloc[chosen].reset_index(drop=True)), predictions[chosen]
    same = np.isclose(again, before, rtol=0.001) if again.dtype.kind == "f" else again == before
    expect(
        same.mean() >= 0.95,  # rounding depends on the batch, and can change a near tie
        "The same rows got different predictions in a smaller table. `predict` must use the "
        "means and vocabularies of the training rows, keep the order of the rows, and leave "
        "dropout switched off.",
    )
