"""Describe the columns of a table: their kinds, which are features, and which may leak."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from pandas.api import types

from course_utils.tables.cleaning import as_text, is_number
from course_utils.tables.labels import MAX_CLASSES
from course_utils.tables.reading.options import check_names

FEATURE_KINDS = ("number", "category", "exact category", "date", "free text")
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^id[\W_]|^index$)|[a-z](Id|ID)$|番号$|编号$")
NUMBER_NAME = re.compile(r"(?i)[\W_](no|nr|number|key)\.?$|nummer$")
# Thai, Japanese and Chinese put no spaces between words, which have about two characters.
UNSPACED = "[\u0e00-\u0e7f\u3040-\u9fff]"


def describe_table(table: pd.DataFrame, kinds: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Return a row for each column: its `kind`, missing and distinct values, and an example.

    Numbers, categories, dates and free text can be features. Identifiers and constants cannot.
    `kinds`, as in `{"zip": "category"}`, overrules the guess.
    """
    kinds, rows = {str(name): kind for name, kind in (kinds or {}).items()}, {}
    check_names(kinds, list(table))
    for name, column in table.items():
        values = column.dropna()
        if len(values) and not types.is_scalar(values.iloc[0]):
            raise ValueError(f"The cells of {name!r} hold lists or records. Take the column out.")
        distinct = values.nunique()
        kind = kinds.get(name) or _kind(name, values, distinct, table.shape)
        possible = {_plain_kind(column), "category", "exact category", "free text", "identifier"}
        if name in kinds and kind not in possible:
            raise ValueError(f"The kind of {name!r} can be {sorted(possible)}, not {kind!r}.")
        if kind == "category" and (merged := distinct - as_text(values).nunique()):
            print(
                f"In {name!r}, spellings that differ only in case or spaces are merged ({merged}). "
                f"To keep them apart, set `kinds` to { {name: 'exact category'} }."
            )
            distinct -= merged
        example = str(values.iloc[0])[:30] if len(values) else ""
        rows[name] = kind, len(column) - len(values), distinct, example
    columns = ["kind", "missing", "distinct", "example"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def _plain_kind(values: pd.Series) -> str:
    if types.is_datetime64_any_dtype(values):
        return "date"
    return "number" if is_number(values) or types.is_timedelta64_dtype(values) else "category"


def _kind(name: str, values: pd.Series, distinct: int, shape: tuple[int, int]) -> str:
    # One value and some missing values is a tick box, and so no constant.
    if distinct + (len(values) < shape[0]) <= 1:
        return "constant"
    kind = _plain_kind(values)
    if distinct == 1:
        return "category"
    if values.dtype.kind in "mM" or distinct < 20:
        return kind
    share = distinct / len(values)
    if kind == "number" and not (values % 1 == 0).all():
        return kind
    if ID_NAME.search(name) and share > 0.2:
        return "identifier"
    if kind == "number":
        # Measured values would be equal by chance about this often. Assigned ones never are.
        expected_repeats = distinct**2 / (2 * _span(values))
        is_assigned = share == 1 and expected_repeats > 10
        return "identifier" if is_assigned or (share > 0.8 and _is_serial(name, values)) else kind
    sample = values.head(1000).astype(str)
    words = sample.str.count(r"\s+") + 1 + sample.str.count(UNSPACED) / 2
    is_only_feature = shape[1] == 2
    if (words.median() >= 3 or is_only_feature) and (share > 0.2 or distinct > 100):
        return "free text"
    return "identifier" if share > 0.8 else kind


def is_named_like_id(name: str) -> bool:
    """Say whether a column has a name such as `customer_id` or `order no`."""
    return bool(ID_NAME.search(name) or NUMBER_NAME.search(name))


def _is_serial(name: str, values: pd.Series) -> bool:
    """Say whether whole numbers look like serial numbers, by their name, spacing or length."""
    values = values.dropna()
    if is_named_like_id(name) or _span(values) < 1.2 * values.nunique():
        return True
    shortest, longest = (len(str(int(value))) for value in (values.min(), values.max()))
    return shortest == longest and (shortest >= 8 or (values.diff().iloc[1:] > 0).all())


def _span(values: pd.Series) -> float:
    return float(values.max()) - float(values.min())


def choose_features(
    rows: pd.DataFrame, kinds: pd.Series, unwanted: Sequence[str], group: str | None
) -> dict[str, str]:
    """Return the kind of each column that is a feature, and print why the others are not."""
    roles = kinds.mask(kinds.index.isin(unwanted), "unwanted")
    # A text, a date or a measurement also describes its group, so it stays a feature.
    kind = kinds.get(group, "")
    if kind.endswith("category") or (kind == "number" and _is_serial(str(group), rows[group])):
        roles[group] = "the name of the group"
    is_feature = roles.isin(FEATURE_KINDS)
    for role, columns in roles[~is_feature].groupby(roles):
        print(f"Left out as {role}: {list(columns.index)}")
    if not is_feature.any():
        raise ValueError(
            "No column is left to learn from. See `kinds`, `leave_out` and `group_by`."
        )
    return roles[is_feature].to_dict()


def score_alone(
    table: pd.DataFrame, labels: pd.Series, groups: pd.Series, classify: bool
) -> pd.Series:
    """Say how much of the label each column explains alone, from 0 to 1, the highest first.

    That is the cross-validated R² of a small tree, on up to 10,000 rows. Near 1, suspect a leak.
    """
    from sklearn.metrics import r2_score
    from sklearn.model_selection import GroupKFold, cross_val_predict
    from sklearn.tree import DecisionTreeRegressor

    rows = table.sample(min(len(table), 10_000), random_state=0)
    labels, scores = labels[rows.index], {}
    folds = list(GroupKFold(3).split(rows, groups=groups[rows.index]))
    # Ranks keep a few extreme labels from deciding the score.
    target = (pd.get_dummies(labels, dtype=float) if classify else labels.rank()).to_numpy()
    tree = DecisionTreeRegressor(max_leaf_nodes=MAX_CLASSES, min_samples_leaf=3, random_state=0)
    for name, column in rows.items():
        if _plain_kind(column) == "category":
            # Values too rare to learn from share one code.
            counts = column.map(column.value_counts())
            column = column.astype(str).where(counts >= 3, "").where(column.notna())
        codes = pd.factorize(column, sort=True)[0].reshape(-1, 1)  # missing is -1
        predicted = cross_val_predict(tree, codes, target, cv=folds)
        scores[name] = max(0.0, r2_score(target, predicted, multioutput="variance_weighted"))
    return pd.Series(scores).sort_values(ascending=False, kind="stable")


def shortlist(names: Iterable[str], importance_of: Callable[[set[str]], float]) -> list[str]:
    """Return at most 60 of `names`, among them those with the highest importance.

    One prediction for each of thousands of columns would take too long. So columns are tested in
    40 blocks, and the ten most important blocks are divided again.
    """
    kept = list(names)
    while len(kept) > 60:
        blocks = sorted((kept[n::40] for n in range(40)), key=lambda b: -importance_of(set(b)))
        kept = list(np.concatenate(blocks[:10], dtype=object))
    return kept


def figure_labels(names: Iterable) -> list[str]:
    """Make a user's names fit to draw: short, never read as a formula, and in glyphs we have.

    A name that matplotlib's font cannot draw, such as a Japanese one, is numbered and printed.
    """
    from matplotlib import font_manager

    font_file = font_manager.findfont(font_manager.FontProperties())
    glyphs = font_manager.get_font(font_file).get_charmap()
    labels = []
    for number, name in enumerate(map(str, names), start=1):
        if len(name) > 30 or any(ord(letter) not in glyphs for letter in name):
            print(f"In the figure, [{number}] is {name!r}.")
            name = f"[{number}]"
        labels.append(name.replace("$", r"\$"))
    return labels
