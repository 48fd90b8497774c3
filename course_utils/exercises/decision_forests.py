"""Exercises of lesson 05."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import ydf
from sklearn import metrics

from course_utils.datasets import load_abalone, load_wildlife
from course_utils.exercises import Answer, close, exercise, expect
from course_utils.exercises._dictionaries import entry, numbers_by_name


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
    ages, hours = np.random.default_rng(0).integers(20, 60, size=(2, 1500))

    def scores(high: np.ndarray, depths: list) -> pd.Series:
        income = np.where(high, ">50K", "<=50K")
        rows = pd.DataFrame({"age": ages, "hours": hours, "income": income})
        got = answer(rows[:1000].copy(), rows[1000:].copy(), depths)
        return numbers_by_name(got, depths, "a dictionary from each depth to its accuracy")

    # The label depends on two features together, which trees of one split cannot express.
    # A fifth of the validation labels are flipped, so a score shows which rows it came from.
    got = scores((ages >= 40) ^ (hours >= 40) ^ (np.arange(1500) >= 1400), [2, 5])
    expect(0.4 < got[5] <= 1, "Each value should be an accuracy, as a fraction between 0 and 1.")
    expect(
        got[5] < 0.9,
        "That score is too good. Train on `train_rows`, and then score on `validation_rows`.",
    )
    expect(got[5] > got[2] + 0.1, "The depth makes no difference. Pass it as `max_depth`.")
    # A sum of stumps can learn this label. In a vote, every stump predicts the majority class.
    expect(
        scores((ages >= 43) & (hours >= 43), [2])[2] > 0.95,
        "Boosted trees reach a higher accuracy on the check's rows. Use "
        "`ydf.GradientBoostedTreesLearner`, not a random forest or a single tree.",
    )


def precision_by(rows: pd.DataFrame, column: str) -> pd.Series:
    predicted_high = rows[rows["predicted"] == ">50K"]
    return (predicted_high["income"] == ">50K").groupby(predicted_high[column]).mean()


@exercise(
    precision_by,
    hint="Recall starts from the rows whose `income` is high. Precision starts from the rows "
    "whose `predicted` is high. Select those, and then use `groupby`.",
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
        wanted = precision_by(rows, column)
        kind = "a Series or dictionary with one precision for each value of `column`"
        got = numbers_by_name(answer(rows.copy(), column), wanted.index, kind)
        expect(
            not close(got, precision_by(swapped, column)),
            "That is recall. Precision starts from the rows that are predicted to be positive.",
        )
        expect(
            close(got, wanted),
            'Keep the rows where `predicted` is ">50K". What fraction of them is correct?',
        )


def ring_forest(shells: pd.DataFrame) -> ydf.RandomForestModel:
    learner = ydf.RandomForestLearner(label="rings", task=ydf.Task.REGRESSION, num_trees=100)
    return learner.train(shells)


@exercise(
    ring_forest,
    hint="YDF's default task is classification. Pass the learner another `task`, which is one of "
    "the values of `ydf.Task`.",
)
def regression(answer: Answer) -> None:
    shells = load_abalone().sample(frac=1, random_state=0)
    model, unseen = answer(shells[:1500].copy()), shells[1500:]
    expect(isinstance(model, ydf.GenericModel), "Return the trained model: the result of `train`.")
    expect(model.label() == "rings", "The label should be `rings`.")
    expect(
        model.task() == ydf.Task.REGRESSION,
        "This is a classification model: it treats each number of rings as a separate class, so "
        "it does not know that 9 is close to 10. Which task should it have?",
    )
    error = model.evaluate(unseen).rmse
    expect(error < 2.4, f"The RMSE on new shells is {error:.2f} rings. Use every row and feature.")


def tune_and_audit(
    train_rows: pd.DataFrame,
    validation_rows: pd.DataFrame,
    test_rows: pd.DataFrame,
    depths: list,
    group: str,
) -> dict:
    learners = [ydf.GradientBoostedTreesLearner(label="affected", max_depth=d) for d in depths]
    models = [learner.train(train_rows, valid=validation_rows) for learner in learners]
    model = min(models, key=lambda candidate: candidate.validation_loss())

    labels, probabilities = validation_rows["affected"], model.predict(validation_rows)
    before = metrics.average_precision_score(labels, probabilities)
    generator, importance = np.random.default_rng(0), {}
    for name in model.input_feature_names():
        shuffled = validation_rows.assign(**{name: generator.permutation(validation_rows[name])})
        importance[name] = before - metrics.average_precision_score(labels, model.predict(shuffled))

    _, recalls, thresholds = metrics.precision_recall_curve(labels, probabilities)
    threshold = thresholds[recalls[:-1] >= 0.8].max()

    positives = test_rows[test_rows["affected"] == 1]
    found = positives.assign(found=model.predict(positives) >= threshold)
    recall = found.groupby(group)["found"].mean().to_dict()
    return {"model": model, "importance": importance, "threshold": threshold, "recall": recall}


@exercise(
    tune_and_audit,
    hint=[
        "Start with the model. Make a list with one trained model for each depth, as in exercise "
        "2, and pass `valid=validation_rows` to `train`. `min(models, key=...)` finds the best. "
        'Return `{"model": model}`, and run the check.',
        "`metrics.average_precision_score(labels, model.predict(rows))` is the score. For each of "
        "`model.input_feature_names()`, make a new copy of the validation rows, and set "
        "`copy[name] = np.random.permutation(copy[name])`. Do not train again.",
        "Take the probabilities of the positive validation rows. The recall at a threshold `t` is "
        "`np.mean(those >= t)`. Try each of those probabilities as `t`, and keep the highest one "
        "that gives 0.8 or more.",
        "Keep only the test rows where `affected` is 1. Add a column that says whether the "
        "probability is at or above the threshold. Its mean in each group is the recall.",
    ],
)
def audit(answer: Answer) -> Iterator[str]:
    reports = load_wildlife().sample(12_000, random_state=0)
    features = ["phase_of_flt", "ac_mass", "height", "speed", "time_of_day", "birds_struck"]
    rows = reports[features].assign(affected=reports["effect"].notna().astype(int))
    train, validation, test = rows[:4000], rows[4000:7900], rows[7900:]

    yield "The tuned model"
    # The middle depth is clearly the best, so the first or the last model does not pass.
    got = answer(train.copy(), validation.copy(), test.copy(), [9, 4, 8], "time_of_day")
    model = entry(got, "model")
    _check_tuned(model, len(train), best_depth=4)

    yield "The permutation importances"
    kind = 'a dictionary from each feature to its importance, under the key "importance"'
    _check_importance(numbers_by_name(entry(got, "importance"), features, kind), model, validation)

    yield "The threshold"
    threshold = entry(got, "threshold")
    expect(isinstance(threshold, Real), "The threshold should be one number.")
    recall = _found(model, validation, threshold).mean()
    # Equal probabilities can make the recall jump past 0.8, so look just above the threshold too.
    expect(
        recall > 0.795 and _found(model, validation, threshold + 1e-6).mean() < 0.81,
        f"At your threshold, the recall on the validation rows is {recall:.3f}. It should be 0.8, "
        "or just above. Try each probability of a positive validation row as the threshold.",
    )

    yield "The recall of each group"
    wanted, at_half, on_validation = (
        _found(model, part, value).groupby(part["time_of_day"]).mean()
        for part, value in [(test, threshold), (test, 0.5), (validation, threshold)]
    )
    kind = 'a dictionary from each value of the column `group` to its recall, under "recall"'
    recalls = numbers_by_name(entry(got, "recall"), wanted.index, kind)
    expect(not close(recalls, at_half), "These recalls are for 0.5. Use your own threshold.")
    expect(not close(recalls, on_validation), "Audit the test rows, not the validation rows.")
    expect(
        close(recalls, wanted),
        "These are not the recalls. In each group, keep the test rows where `affected` is 1. What "
        "fraction of them has a probability at or above the threshold?",
    )


def _check_tuned(model: Any, row_count: int, best_depth: int) -> None:
    def levels(node: Any) -> int:
        return 1 if node.is_leaf else 1 + max(levels(node.neg_child), levels(node.pos_child))

    expect(
        isinstance(model, ydf.GradientBoostedTreesModel),
        "The model should be trained gradient-boosted trees: the result of `train`.",
    )
    expect(model.label() == "affected", "The label should be `affected`.")
    expect(model.task() == ydf.Task.CLASSIFICATION, "The task should be classification.")
    expect(model.data_spec().created_num_rows == row_count, "Train on `train_rows` only.")
    depth = levels(model.get_tree(0).root)
    expect(
        depth == best_depth,
        f"Your model has depth {depth}, which is not the best of `depths`. Train one model for "
        "each `max_depth`, and keep the one with the lowest `validation_loss()`.",
    )


def _check_importance(got: pd.Series, model: ydf.GenericModel, rows: pd.DataFrame) -> None:
    def score(changed: pd.DataFrame) -> float:
        return metrics.average_precision_score(rows["affected"], model.predict(changed))

    shuffles = [rows.sample(frac=1, random_state=n).set_axis(rows.index) for n in range(3)]
    wanted = score(rows) - pd.Series(
        {n: np.mean([score(rows.assign(**{n: s[n]})) for s in shuffles]) for n in got.index}
    )
    expect(
        got.abs().max() > 1e-6,
        "Every importance is 0, so no column was shuffled. pandas puts a shuffled Series back in "
        "the order of its index. Assign an array: `np.random.permutation(rows[name])`.",
    )
    expect(got.sum() > 0, "Subtract the score after shuffling from the score before shuffling.")
    worst = (got - wanted).abs().idxmax()
    expect(
        abs(got[worst] - wanted[worst]) < 0.06,  # one shuffle varies by about 0.012
        f"The importance of `{worst}` should be near {wanted[worst]:.2f}, not {got[worst]:.2f}. "
        "Shuffle one column at a time, each in a new copy of the validation rows, and measure "
        "the decrease in average precision, from the probabilities.",
    )


def _found(model: ydf.GenericModel, rows: pd.DataFrame, threshold: Any) -> pd.Series:
    """Say for each positive row whether the model predicts it to be positive."""
    positives = rows[rows["affected"] == 1]
    return pd.Series(model.predict(positives) >= threshold, positives.index)
