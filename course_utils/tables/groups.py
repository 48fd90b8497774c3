"""Find the rows that belong together: those of one customer, and copies of one row."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from course_utils.tables.cleaning import as_text, is_number
from course_utils.tables.parameters import column_name
from course_utils.tables.summary import is_named_like_id

MANY_VALUES = 30


def find_group(
    rows: pd.DataFrame, labels: pd.Series, kinds: Mapping[str, str], group_by: object = ""
) -> str | None:
    """Return the column that names the customer or patient of each row, if there is one.

    That is `group_by`, unless it is empty or "none". If it is empty, look for a column with many
    values that recur, and with another column, or the label, constant within each value.
    """
    if str(group_by).casefold() == "none" and group_by not in rows:
        return None
    if group_by != "":
        return column_name(group_by, rows)
    # Copies of a row make every column look constant within every other.
    recurring = [name for name in rows if kinds[name] != "identifier" or _recurs(rows[name]) > 0.1]
    rows = rows[~_fingerprints(rows[recurring]).duplicated()] if recurring else rows[:0]
    candidates = [name for name in recurring if _may_be_group(rows[name], kinds[name])]
    if not candidates:
        return None
    found = _evidence(rows[recurring], labels[rows.index], candidates, kinds)
    # If few rows recur, only a label that is constant, or an identifier, is reason enough.
    is_sure = (found["agreement"] > 0.9) | found["identifier"]
    is_group = found["identifier"] | (found["constant"] > 0) & (is_sure | (found["recurs"] > 0.5))
    if not is_group.any():
        if names := list(found.index[found["possible"] & (found["recurs"] > 0.5)]):
            print(f"{names} have many recurring values. If one names a customer, set `group_by`.")
        return None
    found = found[is_group]
    # Where rows share their label, take the largest such groups: customers, and not their orders.
    shared = found[found["agreement"] > max(0.3, found["agreement"].max() - 0.15)]
    if len(shared):
        found = shared[shared["values"] < 1.25 * shared["values"].min()]
    name = max(found.index, key=lambda n: tuple(found.loc[n, ["values", "identifier", "text"]]))
    print(
        f"{name!r} seems to name a customer or a similar unit: its {found.loc[name, 'values']:,} "
        "values recur, and their rows belong together. Rows are grouped by it. To overrule this, "
        'set `group_by` to another column, or to "none".'
    )
    return name


def group_rows(
    rows: pd.DataFrame, group: str | None, features: Iterable[str], repeats: str = "together"
) -> pd.Series:
    """Give each row the number of its group.

    Rows with the same value in the column `group` are one group. Among the other rows, those with
    equal `features` are one group, unless `repeats` is "apart".
    """
    if repeats not in ("together", "apart"):
        raise ValueError(f'`repeats` must be "together" or "apart", not {repeats!r}.')
    keys = pd.util.hash_pandas_object(rows[list(features)], index=repeats == "apart")
    if group is not None:
        keys = keys.where(rows[group].isna(), _fingerprints(as_text(rows[group])))
    return pd.Series(pd.factorize(keys)[0], rows.index)


def _fingerprints(rows: pd.DataFrame | pd.Series) -> pd.Series:
    return pd.util.hash_pandas_object(rows, index=False)


def _recurs(column: pd.Series) -> float:
    """Return the share of rows whose value is in another row too."""
    return (column.duplicated(keep=False) & column.notna()).mean()


def _may_be_group(column: pd.Series, kind: str) -> bool:
    if kind == "date" or (is_number(column) and (column % 1 > 0).any()):
        return False
    return (column.value_counts() > 1).sum() >= MANY_VALUES and _recurs(column) > 0.1


def _evidence(
    rows: pd.DataFrame, labels: pd.Series, candidates: list[str], kinds: Mapping[str, str]
) -> pd.DataFrame:
    """Compare two rows for each value of each candidate: what else do the two have in common?"""
    columns = [column for _, column in rows.items()] + [labels]
    ranks = np.column_stack([pd.factorize(c, sort=True)[0].astype("int32") for c in columns])
    shuffled, found = np.random.default_rng(0).permutation(len(rows)), {}
    for name in candidates:
        place = rows.columns.get_loc(name)
        values = ranks[shuffled, place]
        _, first, counts = np.unique(values, return_index=True, return_counts=True)
        last = len(values) - 1 - np.unique(values[::-1], return_index=True)[1]
        pairs = np.flatnonzero((counts > 1) & (values[first] >= 0))  # missing is -1
        pairs = pairs[:: 1 + len(pairs) // 500]
        one, other = ranks[shuffled[first[pairs]]], ranks[shuffled[last[pairs]]]
        is_constant, is_smooth = _compare(one, other)
        is_constant[place] = False
        is_possible = kinds[name] == "category" or is_constant.any()
        # An age group follows the age smoothly, but an age jumps with a customer number.
        is_measured = kinds[name] == "number" and not is_named_like_id(name)
        is_constant &= ~(is_smooth & is_measured)
        # For a number, a label that rises with it is an effect, and no sign of a group.
        is_effect = is_measured and not is_constant[-1]
        found[name] = {
            "values": rows[name].nunique(),
            "recurs": _recurs(rows[name]),
            "constant": is_constant.sum(),
            "agreement": 0 if is_effect else _agreement(one[:, -1], other[:, -1]),
            "identifier": kinds[name] == "identifier",
            "possible": is_possible,
            "text": kinds[name] == "category",
        }
    return pd.DataFrame.from_dict(found, orient="index")


def _compare(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Say of each column whether it is constant within pairs, and smooth from pair to pair."""
    unrelated = np.random.default_rng(0).permutation(other)
    by_chance = (one != unrelated).sum(axis=0)
    is_constant = (by_chance >= 8) & ((one != other).sum(axis=0) <= 0.1 * by_chance)
    steps = np.abs(np.diff(one, axis=0)).mean(axis=0)
    return is_constant, steps <= 0.6 * np.abs(one - unrelated).mean(axis=0)


def _agreement(one: np.ndarray, other: np.ndarray) -> float:
    """Return 1 if the pairs have equal labels, and about 0 if they are as unlike as any two."""
    by_chance = np.abs(one[:, None] - other).mean()
    return 1 - np.abs(one - other).mean() / by_chance if by_chance else 0
