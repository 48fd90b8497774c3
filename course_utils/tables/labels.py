"""Turn the column to predict into labels, or say why it cannot be predicted."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from course_utils.tables.cleaning import as_text, is_number
from course_utils.tables.reading.options import check_names

MIN_ROWS, MAX_CLASSES = 30, 100


def encode_label(
    table: pd.DataFrame,
    label: str,
    task: str = "auto",
    codes: Mapping[str, Sequence[float]] | None = None,
    kinds: Mapping[str, str] | None = None,
) -> tuple[pd.Series, list[str]]:
    """Return the label of each row that has one, and the names of the classes.

    For classification, a label is a position in the list of classes. Spellings that differ only in
    case or spaces are one class, under the commonest. For regression, the list is empty.
    """
    if task not in ("auto", "classification", "regression"):
        raise ValueError(f'`task` must be "auto", "classification" or "regression", not {task!r}.')
    if not label:
        raise ValueError(f"Set `label` to the column to predict, one of {list(table)}.")
    check_names([label], list(table))
    values = table[label].dropna()
    values = values[~values.isin((codes or {}).get(label, []))]
    _check_values(values, label)
    if task == "auto":
        task = "regression" if is_number(values) and values.nunique() > 10 else "classification"
    if task == "regression" and not is_number(values):
        raise ValueError(f"Regression needs numbers, but {label!r} holds text or booleans.")

    exact = is_number(values) or (kinds or {}).get(label) == "exact category"
    numbers, distinct = pd.factorize(values if exact else as_text(values), sort=True)
    if len(distinct) == 1:
        raise ValueError(
            f"{label!r} is always {values.iloc[0]}: one class leaves nothing to learn."
        )
    if task == "regression":
        return values.astype("float64"), []
    if len(distinct) > min(MAX_CLASSES, len(values) / 3):
        raise ValueError(
            f"{label!r} has {len(distinct)} classes in {len(values)} rows, too many to learn. "
            "Merge rare ones. If it is meant as a number, see the notes on reading, or set `task`."
        )
    classes = []
    for _, spellings in as_text(values, exact=True).groupby(numbers):
        commonest, *others = spellings.value_counts().index
        classes.append(commonest)
        if others:
            print(f"The labels {others} are counted as {commonest!r}.")
    return pd.Series(numbers, values.index), classes


def _check_values(values: pd.Series, label: str) -> None:
    if len(values) < MIN_ROWS:
        raise ValueError(f"Only {len(values)} rows have a label. We need at least {MIN_ROWS}.")
    if values.dtype.kind in "mM":
        raise ValueError(
            f"{label!r} holds dates or times. Turn them into a number, such as days of delay."
        )
    if is_number(values) and np.isinf(values).any():
        raise ValueError(f"{label!r} holds infinite values. Fix them, or leave those cells empty.")
