"""The check of project C."""

import inspect
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from course_utils.datasets import load_wildlife
from course_utils.exercises import Answer, Wrong, expect
from course_utils.exercises.marking import (
    Interval,
    Marking,
    Predictor,
    one_for_each_row,
    predictor_and_interval,
)
from course_utils.exercises.project import Split, draw
from course_utils.processes import in_new_process

HELD_OUT_ROWS = 4000
FIRST_HELD_OUT_YEAR = "1996"
EFFECTS = [
    "None reported",
    "Precautionary Landing",
    "Aborted Take-off",
    "Other",
    "Engine Shut Down",
]


def _split(seed: int) -> Split:
    reports = load_wildlife().fillna({"effect": EFFECTS[0], "remarks": ""})
    reports = reports.sort_values("date", kind="stable", ignore_index=True)
    is_later = reports["date"] >= FIRST_HELD_OUT_YEAR
    return reports[~is_later].copy(), draw(reports[is_later], HELD_OUT_ROWS, seed)[1]


def _macro_f1(labels: np.ndarray, predictions: np.ndarray) -> float:
    return f1_score(labels, predictions, labels=EFFECTS, average="macro", zero_division=0)


@contextmanager
def _train(train_model: Answer, reports: pd.DataFrame) -> Iterator[tuple[Predictor, Interval]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "trained")
        folder.mkdir()
        predict, interval = predictor_and_interval(train_model(reports, folder))
        expect(
            inspect.isfunction(predict) and predict.__name__ != "<lambda>",
            "`predict` must be a function made with `def`, so that a new process can run it.",
        )
        expect(any(folder.iterdir()), "`folder` is empty. Save the model in it.")
        moved = shutil.move(folder, Path(name, "moved"))  # an export must work from anywhere
        yield lambda rows: _predict_in_new_process(predict, Path(moved), rows), interval


def _predict_in_new_process(predict: Answer, folder: Path, rows: pd.DataFrame) -> np.ndarray:
    try:
        returned = in_new_process(predict, folder, rows)
    except RuntimeError as error:
        last_lines = "\n    ".join(str(error).strip().splitlines()[-4:])
        raise Wrong(
            "`predict(folder, reports)` stopped in the new process. It must do its own imports, "
            f"and load all that it needs from `folder`. The process ended with:\n    {last_lines}"
        ) from None
    predictions = one_for_each_row(returned, rows).astype(str)
    unknown = sorted(set(predictions.tolist()) - set(EFFECTS))
    expect(not unknown, f"Each prediction must be one of {EFFECTS}. Yours include {unknown[:3]}.")
    return predictions


MARKING = Marking(
    label="effect",
    split=_split,
    train=_train,
    metric=_macro_f1,
    metric_name="Macro F1",
    number_format="{:.3f}",
    constant=lambda labels: labels.mode()[0],
    baseline_name="always the majority class",
    pass_mark=0.48,
    reference=0.552,
    too_good=0.8,
    widest_interval=0.2,
)

effects = MARKING.project(
    hints=[
        "First make the export work with a very simple model, and test it with "
        "`cu.in_new_process(predict, folder, reports)`. For validation, use the latest third of "
        "the rows: they are sorted by date. Then improve the model.",
        "Start with TF-IDF of the words and word pairs in `remarks`, and a linear model. In "
        "scikit-learn that is `TfidfVectorizer` and `LinearSVC` or `LogisticRegression`. In Keras "
        'it is `TextVectorization(output_mode="tf_idf", ngrams=2)` and one `Dense` layer.',
        "Look at the recall of each class. If the model almost never predicts the rare classes, "
        'give their rows more weight in the loss: `class_weight="balanced"` in scikit-learn, or a '
        "dictionary for `class_weight` in Keras. Too much weight lowers precision. For a "
        "network, try the square roots of the balanced weights, and only a few epochs.",
        "Add one-hot encodings of `phase_of_flt`, `ac_mass`, `num_engs` and `birds_struck`. A "
        "take-off can be aborted only during the take-off run, and many remarks do not say when "
        "the strike happened. `ColumnTransformer` joins text and columns in scikit-learn.",
        "Put the preprocessing inside what you save. A scikit-learn `Pipeline` is saved by "
        "`joblib.dump(pipeline, folder / 'model.joblib')`, and must not contain a function from "
        "the notebook. A Keras model is saved by `model.export(folder / 'model')`, and loaded by "
        "`tf.saved_model.load`. Keep the loaded object in a variable while you call it.",
        "For the interval, pass the labels of your validation rows and your predictions for them "
        "to the notebook's `expected_interval`. The model that makes these predictions must not "
        "have been trained on those rows.",
    ]
)
