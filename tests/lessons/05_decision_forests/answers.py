import numpy as np
import pandas as pd
import ydf
from sklearn.metrics import accuracy_score, average_precision_score, precision_score, recall_score

Boosted = ydf.GradientBoostedTreesLearner
REGRESSION = ydf.Task.REGRESSION


def accuracy(train, scored, depth, learner=Boosted):
    model = learner(label="income", max_depth=depth, num_trees=100).train(train)
    return accuracy_score(scored["income"], model.predict_class(scored))


def grouped(metric, **options):
    return lambda rows, column: {
        name: metric(group["income"], group["predicted"], **options)
        for name, group in rows.groupby(column, sort=False)
    }


def auditor(choose=np.argmin, shuffle=np.random.permutation, sign=1, share=0.2, audited="test"):
    def answer(train, validation, test, depths, group):
        models = [
            Boosted(label="affected", max_depth=depth, num_trees=40).train(train, valid=validation)
            for depth in depths
        ]
        model = models[choose([model.validation_loss() for model in models])]

        def score(rows):
            return average_precision_score(rows["affected"], model.predict(rows))

        drops = {
            name: score(validation) - score(validation.assign(**{name: shuffle(validation[name])}))
            for name in validation.drop(columns="affected")
        }
        threshold = np.quantile(model.predict(validation.query("affected == 1")), share)
        recall = {
            name: recall_score(rows["affected"], model.predict(rows) >= threshold)
            for name, rows in (test if audited == "test" else validation).groupby(group)
        }
        importance = sign * pd.Series(drops)
        return {"model": model, "importance": importance, "threshold": threshold, "recall": recall}

    return answer


def only_a_model(train, validation, test, depths, group):
    return {"model": Boosted(label="affected", max_depth=4).train(train, valid=validation)}


RIGHT = {
    "audit": [auditor()],
    "tuning": [lambda t, v, depths: pd.Series({d: accuracy(t, v, d) for d in depths})],
    "precision": [grouped(precision_score, pos_label=">50K")],
    "regression": [lambda shells: Boosted(label="rings", task=REGRESSION).train(shells)],
}
WRONG = {
    "audit": [
        (lambda *arguments: (1, 2), "Return a dictionary"),
        (lambda t, v, *rest: only_a_model(pd.concat([t, v]), v, *rest), "`train_rows` only"),
        (only_a_model, 'no key "importance" yet'),
        (auditor(choose=np.argmax), "not the best"),
        (auditor(shuffle=lambda column: column.sample(frac=1)), "Every importance is 0"),
        (auditor(sign=-1), "Subtract"),
        (auditor(share=0.8), "It should be 0.8"),
        (auditor(audited="validation"), "Audit the test rows"),
    ],
    "tuning": [
        (lambda t, v, depths: {d: accuracy(t, t, d) for d in depths}, "too good"),
        (lambda t, v, depths: {d: accuracy(t, v, 6) for d in depths}, "no difference"),
        (lambda t, v, depths: {d: 100 * accuracy(t, v, d) for d in depths}, "fraction"),
        (lambda t, v, depths: max(depths), "dictionary"),
        (
            lambda t, v, depths: {d: accuracy(t, v, d, ydf.RandomForestLearner) for d in depths},
            "not a random forest",
        ),
    ],
    "precision": [
        (grouped(recall_score, pos_label=">50K"), "That is recall"),
        (grouped(accuracy_score), "Keep the rows"),
        (lambda rows, column: 0.3, "one precision for each value"),
    ],
    "regression": [
        (lambda s: ydf.CartLearner(label="rings").train(s), "Which task"),
        (lambda s: Boosted(label="rings", task=REGRESSION), "trained model"),
        (lambda s: Boosted(label="length", task=REGRESSION).train(s), "`rings`"),
        (lambda s: Boosted(label="rings", task=REGRESSION).train(s[["sex", "rings"]]), "RMSE"),
    ],
}
