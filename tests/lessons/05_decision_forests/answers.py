import pandas as pd
import ydf
from sklearn.metrics import accuracy_score, precision_score, recall_score

Boosted = ydf.GradientBoostedTreesLearner
REGRESSION = ydf.Task.REGRESSION


def accuracy(train, scored, depth):
    model = Boosted(label="income", max_depth=depth, num_trees=100).train(train)
    return accuracy_score(scored["income"], model.predict_class(scored))


def grouped(metric, **options):
    return lambda rows, column: {
        name: metric(group["income"], group["predicted"], **options)
        for name, group in rows.groupby(column, sort=False)
    }


RIGHT = {
    "tuning": [lambda t, v, depths: pd.Series({d: accuracy(t, v, d) for d in depths})],
    "precision": [grouped(precision_score, pos_label=">50K")],
    "regression": [lambda shells: Boosted(label="rings", task=REGRESSION).train(shells)],
}
WRONG = {
    "tuning": [
        (lambda t, v, depths: {d: accuracy(t, t, d) for d in depths}, "too good"),
        (lambda t, v, depths: {d: accuracy(t, v, 6) for d in depths}, "no difference"),
        (lambda t, v, depths: {d: 100 * accuracy(t, v, d) for d in depths}, "fraction"),
        (lambda t, v, depths: max(depths), "dictionary"),
    ],
    "precision": [
        (grouped(recall_score, pos_label=">50K"), "That is recall"),
        (grouped(accuracy_score), "Keep the rows"),
        (lambda rows, column: 0.3, "one figure a value"),
    ],
    "regression": [
        (lambda s: ydf.CartLearner(label="rings").train(s), "Which task"),
        (lambda s: Boosted(label="rings", task=REGRESSION), "trained model"),
        (lambda s: Boosted(label="length", task=REGRESSION).train(s), "`rings`"),
        (lambda s: Boosted(label="rings", task=REGRESSION).train(s[["sex", "rings"]]), "RMSE"),
    ],
}
