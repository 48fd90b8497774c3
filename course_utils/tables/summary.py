"""Describe a table before it is modelled: its columns, its label, and what may leak the label."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from pandas.api import types

from course_utils.tables.types import check_names

MIN_ROWS, MAX_CLASSES = 30, 100
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^id[\W_]|^index$)|[a-z](Id|ID)$|番号$")


def describe_table(table: pd.DataFrame, kinds: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Return a row for each column: its `kind`, missing and distinct values, and an example.

    Numbers, categories and dates can be features. Identifiers, constants and free text cannot.
    `kinds`, as in `{"zip": "category"}`, overrules the guess.
    """
    kinds, rows = kinds or {}, {}
    check_names(kinds, list(table))
    for name, column in table.items():
        values = column.dropna()
        if len(values) and not types.is_scalar(values.iloc[0]):
            raise ValueError(f"The cells of {name!r} hold lists or records. Take the column out.")
        distinct = values.nunique()
        kind = kinds.get(name) or _kind(name, values, distinct, len(column))
        possible = [_plain_kind(column), "category", "identifier"]
        if name in kinds and kind not in possible:
            raise ValueError(f"The kind of {name!r} can be {sorted({*possible})}, not {kind!r}.")
        example = str(values.iloc[0])[:30] if len(values) else ""
        rows[name] = kind, len(column) - len(values), distinct, example
    columns = ["kind", "missing", "distinct", "example"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def _plain_kind(values: pd.Series) -> str:
    if types.is_datetime64_any_dtype(values):
        return "date"
    is_number = types.is_numeric_dtype(values) and not types.is_bool_dtype(values)
    return "number" if is_number else "category"


def _kind(name: str, values: pd.Series, distinct: int, rows: int) -> str:
    # One value and some gaps is a tick box, and so no constant.
    if distinct + (len(values) < rows) <= 1:
        return "constant"
    kind = _plain_kind(values)
    if distinct == 1:
        return "category"
    if kind == "date" or distinct < 20:
        return kind
    share = distinct / len(values)
    if kind == "number" and not (values % 1 == 0).all():
        return kind
    if ID_NAME.search(name) and share > 0.2:
        return "identifier"
    if kind == "number":
        # Row numbers hardly ever repeat, and leave few gaps.
        is_dense = float(values.max()) - float(values.min()) < 1.2 * distinct
        return "identifier" if share > 0.8 and is_dense else kind
    sample = values.head(1000).astype(str)
    # Chinese and Japanese put no spaces between words, which have about two characters.
    words = sample.str.count(r"\s+") + 1 + sample.str.count("[\u3040-\u9fff]") / 2
    if words.median() >= 5 and share > 0.2:
        return "free text"
    return "identifier" if share > 0.8 else kind


def choose_task(table: pd.DataFrame, label: str, task: str = "auto") -> str:
    """Return "classification" or "regression" for the column `label`, or say why it is no label."""
    if task not in ("auto", "classification", "regression"):
        raise ValueError(f'`task` must be "auto", "classification" or "regression", not {task!r}.')
    if not label:
        raise ValueError(f"Set `label` to the column to predict, one of {list(table)}.")
    check_names([label], list(table))
    values = table[label].dropna()
    kind, distinct = _plain_kind(values), values.nunique()
    if len(values) < MIN_ROWS:
        raise ValueError(f"Only {len(values)} rows have a label. We need at least {MIN_ROWS}.")
    if distinct == 1:
        raise ValueError(
            f"{label!r} is always {values.iloc[0]}: one class leaves nothing to learn."
        )
    if kind == "date":
        raise ValueError(f"{label!r} holds dates. Turn them into a number, such as days of delay.")
    if kind == "number" and np.isinf(values).any():
        raise ValueError(f"{label!r} holds infinite values. Mend them, or leave those cells empty.")
    if task == "auto":
        task = "regression" if kind == "number" and distinct > 10 else "classification"
    if task == "regression" and kind != "number":
        raise ValueError(f"Regression needs numbers, but {label!r} holds text or booleans.")
    if task == "classification" and distinct > min(MAX_CLASSES, len(values) / 3):
        raise ValueError(
            f"{label!r} has {distinct} classes in {len(values)} rows, too many to learn. Merge "
            "rare ones. If it is meant as a number, see the notes on reading, or set `task`."
        )
    return task


def score_alone(table: pd.DataFrame, labels: pd.Series, task: str) -> pd.Series:
    """Say how much of the label each column explains alone, from 0 to 1, the highest first.

    That is the cross-validated R² of a small tree, on up to 10,000 rows. Near 1, suspect a leak.
    """
    from sklearn.metrics import r2_score
    from sklearn.model_selection import KFold, cross_val_predict
    from sklearn.tree import DecisionTreeRegressor

    rows = table.sample(min(len(table), 10_000), random_state=0)
    labels, scores = labels[rows.index], {}
    # Ranks keep a few extreme labels from deciding the score.
    target = pd.get_dummies(labels, dtype=float) if task == "classification" else labels.rank()
    tree = DecisionTreeRegressor(max_leaf_nodes=MAX_CLASSES, min_samples_leaf=3, random_state=0)
    for name, column in rows.items():
        if _plain_kind(column) == "category":
            # Values too rare to learn from share one code.
            counts = column.map(column.value_counts())
            column = column.astype(str).where(counts >= 3, "").where(column.notna())
        codes = pd.factorize(column, sort=True)[0].reshape(-1, 1)  # missing is -1
        guesses = cross_val_predict(tree, codes, target.to_numpy(), cv=KFold(3))
        scores[name] = max(0.0, r2_score(target, guesses, multioutput="variance_weighted"))
    return pd.Series(scores).sort_values(ascending=False, kind="stable")


def check_like(new: pd.DataFrame, old: pd.DataFrame) -> None:
    """Stop unless `new` has every column of `old`, with numbers and dates where `old` has them."""
    check_names(old, list(new))
    for name in old:
        was, now = _plain_kind(old[name]), _plain_kind(new[name])
        if was != now and new[name].notna().any():
            raise ValueError(f"{name!r} was a {was} in training, but is a {now} in the new rows.")


def check_times(table: pd.DataFrame, name: str) -> None:
    """Stop unless the column `name` puts every row in order of time, as dates or numbers do."""
    check_names([name], list(table))
    if _plain_kind(table[name]) == "category":
        raise ValueError(f"`split_by` needs dates or numbers, but {name!r} holds text or booleans.")
    if gaps := table[name].isna().sum():
        raise ValueError(f"`split_by` needs a value in every row, but {name!r} lacks {gaps:,}.")


def figure_labels(names: Iterable) -> list[str]:
    """Make a user's names fit to draw: short, never read as a formula, and in glyphs we have.

    A name that matplotlib's font cannot draw, such as a Japanese one, is numbered and printed.
    """
    from matplotlib import font_manager

    glyphs = font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties())
    ).get_charmap()
    labels = []
    for number, name in enumerate(map(str, names), start=1):
        if len(name) > 30 or any(ord(letter) not in glyphs for letter in name):
            print(f"In the figure, [{number}] is {name!r}.")
            name = f"[{number}]"
        labels.append(name.replace("$", r"\$"))
    return labels
