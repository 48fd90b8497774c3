"""Time `read_table` against pandas told the right options, at two sizes and in several formats."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
from timing import medians

import course_utils as cu

WAYS: dict[str, dict] = {
    "commas": {},
    "semicolons, decimal commas, Windows": {"sep": ";", "decimal": ",", "encoding": "cp1252"},
}
ROWS = 105_000  # about 10 MB of text


def orders(count: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    days = pd.to_timedelta(generator.integers(2000, size=count), unit="D")
    towns = ["Köln", "Zürich", "Paris, Texas", "York", None]
    return pd.DataFrame(
        {"day": pd.Timestamp("2020-01-01") + days}
        | {f"amount {n}": generator.normal(50, 30, count).round(4) for n in range(6)}
        | {f"count {n}": generator.integers(1000, size=count) for n in range(4)}
        | {f"town {n}": generator.choice(np.array(towns), count) for n in range(3)}
    )


def race(way: str, path: Path, rival: Callable[[Path], object], repeats: int) -> None:
    def measure() -> dict[str, float]:
        return {
            "ours": timeit(lambda: cu.read_table(path), number=1),
            "theirs": timeit(lambda: rival(path), number=1),
        }

    with redirect_stdout(io.StringIO()):  # the note on the encoding
        ours, theirs = medians(measure, repeats)
    print(
        f"read_table, {path.stat().st_size / 1e6:.0f} MB, {way}: {ours:.2f} s against "
        f"{theirs:.2f} s, {ours / theirs:.2f} times as long"
    )


def main(repeats: int) -> None:
    folder, table = cu.scratch_folder(), orders(10 * ROWS)
    for way, options in WAYS.items():
        for count in (ROWS, 10 * ROWS):
            table[:count].to_csv(path := folder / "orders.csv", index=False, **options)
            race(way, path, partial(pd.read_csv, parse_dates=["day"], **options), repeats)
    table.to_parquet(path := folder / "orders.parquet")
    race("Parquet", path, pd.read_parquet, repeats)
    table[:10_000].to_excel(path := folder / "orders.xlsx", index=False)
    race("xlsx", path, pd.read_excel, repeats)
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 2000)).round(4))
    wide.add_prefix("x").to_csv(path := folder / "wide.csv", index=False)
    race("2,000 columns", path, pd.read_csv, repeats)
