"""Time `read_table` against `pandas.read_csv` told the right options, on 10 MB and 100 MB."""

import io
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


def race(path: Path, options: dict) -> dict[str, float]:
    return {
        "ours": timeit(lambda: cu.read_table(path), number=1),
        "theirs": timeit(lambda: pd.read_csv(path, parse_dates=["day"], **options), number=1),
    }


def main(repeats: int) -> None:
    path = cu.scratch_folder() / "orders.csv"
    for way, options in WAYS.items():
        orders(105_000).to_csv(path, index=False, **options)
        header, body = path.read_bytes().split(b"\n", 1)
        for copies in (1, 10):
            path.write_bytes(header + b"\n" + body * copies)
            with redirect_stdout(io.StringIO()):  # the note on the encoding
                ours, theirs = medians(partial(race, path, options), repeats)
            print(
                f"read_table, {path.stat().st_size / 1e6:.0f} MB, {way}: {ours:.2f} s against "
                f"{theirs:.2f} s, {ours / theirs:.2f} times as long"
            )
