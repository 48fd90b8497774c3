"""Read the dictionaries that an answer returns, and say what is missing from them."""

from collections.abc import Collection
from numbers import Real
from typing import Any

import pandas as pd

from course_utils.exercises import expect


def entry(result: Any, key: str) -> Any:
    """Return `result[key]`, for an exercise whose answer is a dictionary of parts."""
    expect(isinstance(result, dict), f'Return a dictionary, with the key "{key}".')
    expect(key in result, f'Your dictionary has no key "{key}" yet.')
    return result[key]


def numbers_by_name(result: Any, names: Collection, kind: str) -> pd.Series:
    """Return a dictionary or Series of numbers in the order of `names`. `kind` describes it."""
    expect(isinstance(result, dict | pd.Series), f"Return {kind}.")
    keys = list(result.keys())
    expect(set(keys) == set(names), f"The keys should be {list(names)}, but they are {keys}.")
    expect(all(isinstance(result[name], Real) for name in names), "Each value must be one number.")
    return pd.Series({name: result[name] for name in names}, dtype=float)
