"""Split rows into a training, a validation and a test set: by group, or by time."""

import numpy as np
import pandas as pd

from course_utils.tables.cleaning import is_number

SETS = ("training", "validation", "test")
MIN_GROUPS, MIN_ROWS = 10, 5


def split_rows(
    labels: pd.Series,
    groups: pd.Series,
    stratify: bool = False,
    times: pd.Series | None = None,
    seed: int = 0,
    max_rows: int | None = None,
) -> list[np.ndarray]:
    """Return the index of the training, validation and test rows: about 60%, 20% and 20%.

    Each group stays whole. With `stratify`, each set gets its share of each class. With `times`,
    the earliest rows train and the latest test, whatever their groups. A set with more than
    `max_rows` rows is sampled.
    """
    if groups.nunique() < MIN_GROUPS:
        raise ValueError(
            f"The rows form only {groups.nunique()} groups, and we need {MIN_GROUPS}. See "
            '`group_by`. If equal rows are separate cases, set `repeats` to "apart".'
        )
    if times is None:
        set_of_row = _by_group(labels if stratify else 0 * groups, groups, seed)
    else:
        set_of_row = _by_time(times[labels.index])
    generator = np.random.default_rng(seed)
    sets = [generator.permutation(labels.index[set_of_row == name])[:max_rows] for name in SETS]
    if (kept := sum(map(len, sets))) < len(labels):
        print(f"A sample of {kept:,} of the {len(labels):,} rows is used. See `max_rows`.")
    for name, rows in zip(SETS, sets, strict=True):
        if stratify and labels[rows].nunique() == 1 and (times is not None or name == "training"):
            raise ValueError(f"The {name} set holds only one class. See `split_by` and `group_by`.")
    if min(map(len, sets)) < MIN_ROWS or groups[sets[0]].nunique() < MIN_GROUPS // 2:
        raise ValueError("Too few distinct rows or dates to split. See `repeats` and `split_by`.")
    return sets


def _by_group(strata: pd.Series, groups: pd.Series, seed: int) -> pd.Series:
    # StratifiedGroupKFold does this too, but takes minutes for a million groups.
    from sklearn.model_selection import StratifiedKFold

    rarest_first = strata.map(strata.value_counts()).sort_values(kind="stable").index
    stratum = strata[rarest_first].groupby(groups).first()
    counts = stratum.value_counts()
    stratum = stratum.where(stratum.map(counts) >= 5, counts.idxmax())  # too few for five folds
    folds = StratifiedKFold(5, shuffle=True, random_state=seed).split(stratum, stratum)
    set_of_group = pd.Series("training", stratum.index)
    for name, (_, members) in zip(SETS[1:], folds, strict=False):
        set_of_group.iloc[members] = name
    return groups.map(set_of_group)


def _by_time(times: pd.Series) -> pd.Series:
    if not (is_number(times) or times.dtype.kind in "mM"):
        raise ValueError(
            f"`split_by` needs dates or numbers, but {times.name!r} holds text or booleans."
        )
    if missing := times.isna().sum():
        raise ValueError(
            f"`split_by` needs a value in every row, but {times.name!r} lacks {missing:,}."
        )
    return pd.cut(times.rank(pct=True), [0, 0.6, 0.8, 1], labels=SETS)  # equal times, equal ranks
