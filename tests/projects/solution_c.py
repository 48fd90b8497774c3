"""A reference solution of project C."""

import joblib
import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import course_utils as cu

CATEGORICAL = ["phase_of_flt", "ac_mass", "num_engs", "birds_struck", "time_of_day"]
HELD_OUT_ROWS = 4000


def fit(reports):
    encoder = make_column_transformer(
        (TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), "remarks"),
        (OneHotEncoder(handle_unknown="ignore"), CATEGORICAL),
    )
    classifier = LinearSVC(C=0.3, class_weight="balanced", max_iter=5000, random_state=0)
    return make_pipeline(encoder, classifier).fit(reports.drop(columns="effect"), reports["effect"])


def macro_f1(labels, predictions):
    """For class numbers. F1 is twice the correct predictions over predicted plus true rows."""
    correct, predicted, true = (
        np.bincount(values, minlength=5)
        for values in (labels[labels == predictions], predictions, labels)
    )
    return np.mean(2 * correct / np.maximum(predicted + true, 1))


def expected_interval(labels, predictions):
    classes = np.unique(labels)
    labels, predictions = np.searchsorted(classes, labels), np.searchsorted(classes, predictions)
    majority = np.full_like(labels, np.bincount(labels).argmax())
    table = cu.score_table(labels, {"baseline": majority, "model": predictions}, macro_f1)
    score, low, high = table.loc["model"]
    margin = (high - low) / 2 * np.sqrt(1 + len(labels) / HELD_OUT_ROWS)
    return score - margin, score + margin


def train_model(reports, folder):
    edge = len(reports) * 2 // 3
    earlier, later = reports.iloc[:edge], reports.iloc[edge:]
    interval = expected_interval(later["effect"].to_numpy(), fit(earlier).predict(later))
    joblib.dump(fit(reports), folder / "model.joblib")
    return predict, interval


def predict(folder, reports):
    import joblib

    return joblib.load(folder / "model.joblib").predict(reports)
