"""Give each value one form: one spelling for a category, and no number that means "missing"."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd
from pandas.api import types

from course_utils.tables.reading.options import check_names

NINES = re.compile(r"-?9{2,}[78]?(\.9+)?")


def is_number(column: pd.Series) -> bool:
    """Say whether a column holds numbers. Booleans and times of day are not numbers."""
    return column.dtype.kind in "iuf"


def as_text(column: pd.Series, exact: bool = False) -> pd.Series:
    """Write each value as text. Unless `exact`, ignore letter case and spaces."""
    codes, values = pd.factorize(column)
    texts = [str(value) for value in values]
    if is_number(column):  # one missing value turns 3 into 3.0
        texts = [text.removesuffix(".0") for text in texts]
    elif not exact:  # "1 12" and "11 2" stay different
        words = (unicodedata.normalize("NFKC", text).casefold().split() for text in texts)
        texts = [re.sub(r"(?<!\d) | (?!\d)", "", " ".join(each)) for each in words]
    return pd.Series(np.array([*texts, None], object)[codes], column.index, dtype=object)


def clean_table(
    table: pd.DataFrame, kinds: Mapping[str, str], codes: Mapping[str, Sequence[float]]
) -> pd.DataFrame:
    """Return the columns in `kinds`, each in the form that its kind needs.

    Categories become text without case or spaces, and times of day become hours. Infinite
    numbers and the missing-value `codes` of each column become missing values.
    """
    cleaned = {}
    for name, kind in kinds.items():
        column = table[name]
        if is_number(column):
            column = column.mask(column.isin([*codes.get(name, []), np.inf, -np.inf]))
        if kind in ("category", "exact category", "free text"):
            column = as_text(column, exact=kind != "category")
        elif types.is_timedelta64_dtype(column):
            column = column.dt.total_seconds() / 3600
        cleaned[name] = column
    return pd.DataFrame(cleaned, table.index)


def find_missing_codes(
    table: pd.DataFrame, label: str, given: Mapping[str, Sequence[float]]
) -> dict[str, list[float]]:
    """Return the numbers that mean "missing" in each column, such as -200 or 9999.

    Such a code repeats, and lies far from all other values. `given` overrules the search.
    A code in the column `label` is an error, because only you can know whether it is real.
    """
    given = {str(name): values for name, values in given.items()}
    check_names(given, list(table))
    for name, values in given.items():
        are_numbers = isinstance(values, list) and all(map(types.is_number, values))
        if not (are_numbers and is_number(table[name])):
            raise ValueError(
                f"`missing_codes` takes lists of numbers, for columns of numbers: {name!r}."
            )
    searched = [name for name in table if name not in given and is_number(table[name])]
    found = {name: codes for name in searched if (codes := _codes_of(table, name))}
    if label in found:
        raise ValueError(
            f"In the label {label!r}, {found[label]} repeat and lie far from all other values. "
            f'If they mean "missing", set `missing_codes` to { {label: found[label]} }. '
            f"If they are real values, set it to { {label: []} }."
        )
    for name, codes in found.items():
        print(
            f"In {name!r}, {codes} is treated as missing ({table[name].isin(codes).sum():,} rows). "
            f"If it is a real value, set `missing_codes` to { {name: []} }."
        )
    return found | {name: list(values) for name, values in given.items()}


def _codes_of(table: pd.DataFrame, name: str) -> list[float]:
    column = table[name].astype(float)
    values = np.unique(column[np.isfinite(column)])

    def is_code(value: float, low: float, high: float) -> bool:
        distance = max(low - value, value - high) / (high - low)
        is_nines = NINES.fullmatch(f"{value:.12g}")
        is_apart = low - value > 1.5 * np.median(np.diff(values))  # unlike -1 in -1, 0, 1, 2
        # The more a value looks like a code, the less distance it needs.
        needed = 0.1 if value < 0 <= low and is_apart else 0.5 if is_nines else 3
        if distance <= needed or value == 0 or not (is_nines or value % 1 == 0):
            return False
        return len(table[column == value].head(1000).drop_duplicates()) >= 3

    # A column may have several codes, at both ends. Try the largest sets first.
    for below, above in sorted(product(range(4), repeat=2), key=sum, reverse=True):
        others = values[below : len(values) - above]
        outer = [*values[:below], *values[len(values) - above :]]
        if len(others) >= 5 and all(is_code(value, others[0], others[-1]) for value in outer):
            return [int(value) if value % 1 == 0 else float(value) for value in outer]
    return []
