"""Exercises of lesson 10."""

from pathlib import Path

import numpy as np
import pandas as pd

import course_utils as cu
from course_utils.exercises import Answer, exercise, expect

ORDERS = """\
shop;ordered;price;region
12;01/02/2024;1.250;EU
7;03/02/2024;980;NA
12;04/03/2024;2.100;NA
"""


# The type is in quotes, because the lesson that shows this solution does not import it.
def read_orders(path: "Path") -> pd.DataFrame:
    return cu.read_table(path, dayfirst=True, decimal=",", missing=[])


@exercise(
    read_orders,
    hint="Start with `cu.read_table(path)`. Each message names the option to set. "
    "`missing` is a list, and it may be empty.",
)
def awkward_file(answer: Answer) -> None:
    path = cu.scratch_folder() / "orders.csv"
    path.write_text(ORDERS)
    orders = answer(path)
    expect(isinstance(orders, pd.DataFrame), "Return the DataFrame that `read_table` gives.")
    names = {"ordered", "price", "region"}
    expect(names <= set(orders), "The table should keep the column names that the file has.")
    expect(list(orders["price"]) == [1250, 980, 2100], "The first price should be 1250.")
    months = [getattr(day, "month", None) for day in orders["ordered"]]
    expect(months == [2, 2, 3], "The first order should have a date in February.")
    expect(orders["region"].notna().all(), "North America was read as a missing value.")


def split_by_time(orders: pd.DataFrame, cutoff: pd.Timestamp) -> tuple[pd.DataFrame, pd.DataFrame]:
    return orders[orders["ordered"] < cutoff], orders[orders["ordered"] >= cutoff]


@exercise(
    split_by_time,
    hint='`orders["ordered"] < cutoff` is true for the earlier rows. What is true for the others?',
)
def time_split(answer: Answer) -> None:
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta([5, 1, 9, 3, 5, 7, 0, 8], unit="D")
    orders = pd.DataFrame({"ordered": days, "price": range(8)})
    for cutoff in (days[0], days[5]):
        parts = answer(orders.copy(), cutoff)
        is_pair = isinstance(parts, tuple | list) and len(parts) == 2
        is_pair = is_pair and all(isinstance(part, pd.DataFrame) for part in parts)
        expect(is_pair, "Return two DataFrames: the training rows, then the test rows.")
        past, future = parts
        expect({*past} & {*future} >= {*orders}, "Both parts should keep all of the columns.")
        prices = sorted([*past["price"], *future["price"]])
        expect(prices == list(range(8)), "Every row belongs in exactly one of the two parts.")
        expect((past["ordered"] < cutoff).all(), "The training rows must all be before `cutoff`.")
        expect((future["ordered"] >= cutoff).all(), "No test row may be before `cutoff`.")


def scramble(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    changed = rows.copy()
    changed[name] = rows[name].sample(frac=1).to_numpy()
    return changed


@exercise(
    scramble,
    hint="When pandas assigns a Series to a column, it matches the rows by their index, and "
    "`sample` keeps each value's index. An array has no index.",
)
def shuffling(answer: Answer) -> None:
    original = pd.DataFrame({"age": range(50), "fare": range(50, 100)}, index=np.arange(50) * 3)
    rows = original.copy()
    changed = answer(rows, "age")
    expect(rows.equals(original), "Leave `rows` itself as it was: change a copy.")
    is_table = isinstance(changed, pd.DataFrame) and set(changed) == set(original)
    expect(is_table, "Return a DataFrame with all the columns of `rows`.")
    expect(list(changed["fare"]) == list(original["fare"]), "The other columns must stay in place.")
    expect(set(changed["age"]) == set(range(50)), "The column must keep all of its values.")
    expect(list(changed["age"]) != list(range(50)), "Every value is back in the row it came from.")
