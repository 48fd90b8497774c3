"""Run lesson 10 on tables that it was not written around, against HistGradientBoosting.

python benchmarks/tables.py                  scikit-learn's four bundled tables
python benchmarks/tables.py FILE:LABEL ...   these tables too
python benchmarks/tables.py --rows 100000    one made-up table of 30 columns, for time and memory
python benchmarks/tables.py --rows 2000 --columns 2000
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from timing import run_lesson, seconds

import course_utils as cu
from course_utils.paths import NOTEBOOKS

# Run as the lesson's last cell. The rival gets the same features, metric and class weights, and
# more rows to learn from: the validation rows too.
RIVAL = """
import json
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
parts = train_features, validation_features, prepare(rows.loc[test], used, text_models)
frame = pd.concat([pd.DataFrame(numbered(part)) for part in parts])
for name in [name for name in frame if frame[name].dtype.kind == "O"]:
    common = frame[name].value_counts().index[:255]  # the most that the rival takes
    frame[name] = frame[name].where(frame[name].isin(common)).astype("category")
learner = HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor
rival = learner(random_state=seed).fit(frame[: -len(test)], labels[[*train, *validation]])
unseen = frame[-len(test) :]
outputs = (rival.predict_proba(unseen) * weights).argmax(1) if classify else rival.predict(unseen)
compared = {"baseline": predictions["baseline"], "rival": outputs}
theirs = cu.compare_models(truth, compared, "rival", metric, groups[test])[0].loc["rival"]
chosen = results.loc[best]
holds = chosen["score"] >= theirs["low"] if classify else chosen["score"] <= theirs["high"]
print(json.dumps({
    "rows": len(rows), "group": group, "metric": metric_name, "chosen": best,
    "score": chosen["score"], "rival": theirs["score"], "low": theirs["low"],
    "high": theirs["high"], "holds": bool(holds),
}))
"""


def saved_many_ways(table: pd.DataFrame) -> list[Path]:
    """Save a table in five ways, and check that each reads back the same."""
    names = ["german.csv", "wide.tsv", "titled.csv", "book.xlsx", "table.parquet"]
    files = german, wide, titled, book, parquet = [cu.scratch_folder() / name for name in names]
    table.to_csv(
        german, index=False, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n"
    )
    table.to_csv(wide, index=False, sep="\t", encoding="utf-16")
    titled.write_text("Export\n\n" + table.to_csv(index=False, na_rep="N/A"), "utf-8-sig")
    table.to_excel(book, index=False, startrow=1, startcol=1)
    table.to_parquet(parquet)
    for file in files:
        pd.testing.assert_frame_equal(cu.read_table(file), table, check_dtype=False)
    return files


def made_up(count: int, columns: int) -> Path:
    """Write 6 columns of categories, a date and a noisy label. The other columns are numbers."""
    generator = np.random.default_rng(0)
    numbers = generator.normal(size=(columns - 8, count))
    codes = generator.integers(20, size=(6, count))
    signal = numbers[0] * numbers[1] + numbers[2:8].sum(axis=0) / 2 + codes[0] % 3 - 1
    days = pd.to_timedelta(generator.integers(2000, size=count), unit="D")
    table = pd.DataFrame(
        {f"number {n}": values.round(4) for n, values in enumerate(numbers)}
        | {f"kind {n}": "kind " + pd.Series(values).astype(str) for n, values in enumerate(codes)}
        | {
            "day": pd.Timestamp("2020-01-01") + days,
            "target": signal > generator.normal(size=count),
        }
    )
    table.to_csv(path := cu.scratch_folder() / "made_up.csv", index=False)
    return path


def report(file: Path, label: str) -> dict:
    lesson = NOTEBOOKS / "10_your_own_data.ipynb"
    done, peak = run_lesson(lesson, RIVAL, csv=str(file), label=label)
    rival = done.cells[-1]
    cost = {"seconds": round(seconds(done) - seconds(rival)), "peak GB": peak}
    return {"file": file.name} | json.loads(rival.outputs[-1].text) | cost


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="*", metavar="FILE:LABEL")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--columns", type=int, default=30)
    arguments = parser.parse_args()
    if arguments.rows:
        runs = {"made up": report(made_up(arguments.rows, arguments.columns), "target")}
    else:
        tables = {
            name: (getattr(datasets, f"load_{name}")(as_frame=True).frame, "target")
            for name in ["wine", "breast_cancer", "digits", "diabetes"]
        }
        for file, label in (given.rsplit(":", 1) for given in arguments.tables):
            tables[Path(file).stem] = cu.read_table(file), label
        runs = {}
        for turn, (name, (table, label)) in enumerate(tables.items()):
            files = saved_many_ways(table)
            runs[name] = report(files[turn % len(files)], label)
    print(pd.DataFrame.from_dict(runs, orient="index").round(3).to_string())


if __name__ == "__main__":
    main()
