"""Exercises of lesson 05."""

import numpy as np
import pandas as pd
import ydf

from course_utils.datasets import load_abalone
from course_utils.exercises import Answer, close, exercise, expect


def depth_scores(train_rows: pd.DataFrame, validation_rows: pd.DataFrame, depths: list) -> dict:
    scores = {}
    for depth in depths:
        learner = ydf.GradientBoostedTreesLearner(label="income", max_depth=depth)
        model = learner.train(train_rows, valid=validation_rows)
        scores[depth] = model.evaluate(validation_rows).accuracy
    return scores


@exercise(
    depth_scores,
    hint="Make a new `ydf.GradientBoostedTreesLearner` for each depth. A model's "
    "`evaluate(rows).accuracy` is its score on those rows.",
)
def tuning(answer: Answer) -> None:
    # The label depends on two features together, which trees of one question cannot express.
    # A fifth of the validation labels are flipped, so a score shows which rows it came from.
    ages, hours = np.random.default_rng(0).integers(20, 60, size=(2, 1500))
    flipped = np.arange(1500) >= 1400
    high = (ages >= 40) ^ (hours >= 40) ^ flipped
    rows = pd.DataFrame({"age": ages, "hours": hours, "income": np.where(high, ">50K", "<=50K")})
    got = answer(rows[:1000], rows[1000:], [2, 5])
    expect(isinstance(got, dict | pd.Series), "Return a dictionary from depth to accuracy.")
    expect(set(got.keys()) == {2, 5}, "The dictionary needs one key for each of `depths`.")
    expect(0.4 < got[5] <= 1, "Each value should be an accuracy, as a fraction between 0 and 1.")
    expect(
        got[5] < 0.9,
        "That score is too good. Train on `train_rows`, and then score on `validation_rows`.",
    )
    expect(got[5] > got[2] + 0.1, "The depth makes no difference. Pass it as `max_depth`.")


def precision_by(rows: pd.DataFrame, column: str) -> pd.Series:
    named = rows[rows["predicted"] == ">50K"]
    return (named["income"] == ">50K").groupby(named[column]).mean()


@exercise(
    precision_by,
    hint="Recall started from the rows whose `income` is high. Start from those whose "
    "`predicted` is high, and then use `groupby`.",
)
def precision(answer: Answer) -> None:
    generator = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "sex": generator.choice(["Female", "Male"], 200),
            "workclass": generator.choice(["Private", "Local-gov", "State-gov"], 200),
            "income": generator.choice(["<=50K", ">50K"], 200, p=[0.7, 0.3]),
            "predicted": generator.choice(["<=50K", ">50K"], 200),
        }
    )
    swapped = rows.rename(columns={"income": "predicted", "predicted": "income"})
    for column in ("sex", "workclass"):
        got = pd.Series(answer(rows.copy(), column)).sort_index()
        wanted = precision_by(rows, column)
        expect(list(got.index) == list(wanted.index), "Return one figure a value of `column`.")
        expect(
            not close(got, precision_by(swapped, column)),
            "That is recall. Precision starts from the rows that the model called high earners.",
        )
        expect(
            close(got, wanted),
            'Keep the rows where `predicted` is ">50K". What fraction of them is right?',
        )


def ring_forest(shells: pd.DataFrame) -> ydf.RandomForestModel:
    learner = ydf.RandomForestLearner(label="rings", task=ydf.Task.REGRESSION, num_trees=100)
    return learner.train(shells)


@exercise(
    ring_forest,
    hint="YDF does not guess the task from the label. Look for `task` in the table that follows "
    "this exercise.",
)
def regression(answer: Answer) -> None:
    shells = load_abalone().sample(frac=1, random_state=0)
    model, unseen = answer(shells[:1500].copy()), shells[1500:]
    expect(isinstance(model, ydf.GenericModel), "Return the trained model: what `train` gives.")
    expect(model.label() == "rings", "The label should be `rings`.")
    expect(
        model.task() == ydf.Task.REGRESSION,
        "The model takes each count of rings for a class of its own, so to it 9 is no nearer to "
        "10 than to 29. Which task was it given?",
    )
    error = model.evaluate(unseen).rmse
    expect(error < 2.4, f"The RMSE on new shells is {error:.2f} rings. Use every row and feature.")
