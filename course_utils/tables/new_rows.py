"""Read a later file as the training file was read, and compare its values with the training set."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from course_utils.session import scratch_folder
from course_utils.tables.cleaning import clean_table
from course_utils.tables.parameters import column_names
from course_utils.tables.reading.reader import read_like

Profile = dict[str, dict[str, Any]]


def profile_features(
    training: pd.DataFrame,
    validation: pd.DataFrame,
    kinds: Mapping[str, str],
    schema: Mapping[str, Any],
    codes: Mapping[str, Sequence[float]],
) -> Profile:
    """Record, as plain JSON, how each feature in `kinds` was read and which values it had."""
    profile = {}
    for name, kind in kinds.items():
        values = training[name].dropna()
        record = {"kind": kind, "schema": schema[name], "codes": list(codes.get(name, []))}
        if kind.endswith("category"):
            record["values"] = sorted(set(values))
        elif kind == "number" and len(values):
            record["range"] = [float(values.min()), float(values.max())]
        # Ticket numbers, or a count of days, have new values in the validation set already.
        new = _unfamiliar(validation[name], record)
        record["often new"] = bool(len(new) > 0.2 * validation[name].count())
        profile[name] = record
    return profile


def example_file(rows: pd.DataFrame) -> Path:
    """Save rows in a temporary file that keeps their types, to use in place of a new file."""
    rows.to_parquet(path := scratch_folder() / "example.parquet", index=False)
    return path


def read_new_rows(
    path: str | Path, profile: Profile, options: Mapping | None = None, allow_new: object = ""
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the cleaned features of a file, and all of its cells as they were typed.

    Values that the training set did not have are counted and named. If most values of a column are
    such, that is an error, unless `allow_new` names the column.
    """
    schema, kinds, codes = (
        {name: record[key] for name, record in profile.items()}
        for key in ("schema", "kind", "codes")
    )
    table, as_typed = read_like(path, schema, **(options or {}))
    rows, allowed = clean_table(table, kinds, codes), column_names(allow_new, table)
    mostly_new = {}
    for name, record in profile.items():
        if not rows[name].count():
            print(f"{name!r} is missing in every new row.")
        odd = _unfamiliar(rows[name], record)
        if odd.empty:
            continue
        cause = "were never seen in training"
        if "range" in record:
            cause = "lie far outside the training range, {:g} to {:g}".format(*record["range"])
        examples = table.loc[odd.drop_duplicates().index[:3], name].tolist()
        finding = f"In {name!r}, {len(odd):,} of {len(rows):,} values {cause}, such as {examples}."
        if len(odd) > rows[name].count() / 2 and not record["often new"] and name not in allowed:
            mostly_new[name] = finding
        else:
            print(finding)
    if mostly_new:
        raise ValueError(
            f"{Path(path).name} differs from the training rows. {' '.join(mostly_new.values())} "
            "Check the units and the spelling. To predict anyway, set `allow_new` to "
            f"{', '.join([*allowed, *mostly_new])!r}."
        )
    return rows, as_typed


def _unfamiliar(column: pd.Series, record: Mapping[str, Any]) -> pd.Series:
    values = column.dropna()
    if "values" in record:
        return values[~values.isin(record["values"])]
    if "range" not in record:  # dates and free text are expected to be new
        return values[:0]
    low, high = record["range"]
    width = high - low
    # Kilograms in place of grams are near a wide range, but a small fraction of its lowest value.
    is_tiny = values.between(0, low / 100, inclusive="neither")
    return values[is_tiny | ~values.between(low - width, high + width)]
