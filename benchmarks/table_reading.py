"""Time `read_table` against `pandas.read_csv` told the right options, on 10 MB and 100 MB."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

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


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    path, lines = cu.scratch_folder() / "orders.csv", []
    for way, options in WAYS.items():
        orders(105_000).to_csv(path, index=False, **options)
        header, body = path.read_bytes().split(b"\n", 1)
        for copies in (1, 10):
            path.write_bytes(header + b"\n" + body * copies)
            ours = partial(cu.read_table, path)
            theirs = partial(pd.read_csv, path, parse_dates=["day"], **options)
            pairs = [seconds(ours) + seconds(theirs) for _ in range(3)]
            wall, cpu, their_wall, their_cpu = map(statistics.median, zip(*pairs, strict=True))
            lines.append(
                f"{path.stat().st_size / 1e6:4.0f} MB, {way}: {wall:.2f} s against "
                f"{their_wall:.2f} s, ratio {wall / their_wall:.2f} (CPU {cpu / their_cpu:.2f})"
            )
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
