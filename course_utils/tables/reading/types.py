"""Step 4, second half: give each column its final type, and record how it was read."""

import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading import dates, numbers
from course_utils.tables.reading.cells import Column, without
from course_utils.tables.reading.draft import Draft
from course_utils.tables.reading.options import Options, note, option
from course_utils.tables.reading.schema import Schema, text_schema
from course_utils.tables.reading.split import ONE_COLUMN

# Such cells among numbers or dates show a column of codes: A, 12b, PC 17599; the season 2015-16.
CODE = r"^([A-Za-z]|\d+[a-z]|[A-Z].*\d.*|[A-Z\d ./-]*\d[A-Z\d ./-]*|[A-Z]( [A-Z])+)$"
SEASON = r"^\d{4}[-/]\d\d$"
PLAIN_DATE = r"\d+[-/.]\d+[-/.]\d+([ T][\d:.]+)?"
MANY_ROWS = 20_000


def convert(
    columns: Mapping[str, Column], options: Options, source: str, earlier: Schema
) -> tuple[pd.DataFrame, Schema]:
    """Return the table and its schema. `source` is "workbook", "parquet" or the separator."""

    def draft(name: str) -> Draft:
        return Draft(name, columns[name], options, source, earlier.get(name))

    # Arrow works without Python's lock. On short columns, threads would mostly wait for that lock.
    if any(len(column.text) > MANY_ROWS for column in columns.values()):
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            drafts = list(pool.map(draft, columns))
    else:
        drafts = [draft(name) for name in columns]
    marks = {mark for one in drafts if (mark := one.clear_mark())}
    gaps = sorted({gap for one in drafts for gap in one.gaps if gap})
    typed = {one.name: _finish(one, marks, gaps) for one in drafts}
    lost = {gap for one in drafts if one.kind == "text" and one.is_guess for gap in one.gaps} - {""}
    if lost and options.missing is None:
        note(f"read {sorted(lost)} as missing in text too. If that is wrong, set `missing=[]`.")
    booleans = {pa.bool_(): pd.BooleanDtype()}
    table = pa.table(typed).to_pandas(types_mapper=booleans.get, date_as_object=False)
    return table, {one.name: one.schema for one in drafts}


def _finish(draft: Draft, marks: set[str], gaps: list[str]) -> pa.Array:
    """Return the column, given the decimal `marks` and the `gaps` of the whole file."""
    if draft.kind == "text" and draft.column.stored is not None:
        return draft.column.stored  # such as lists, in Parquet
    if draft.kind == "text":
        return _as_text(draft)
    if draft.reason_for_text:
        return _as_text(draft, draft.reason_for_text)
    distinct = _parse(draft, marks)
    values = draft.for_each_row(distinct)
    if (stored := draft.column.stored) is not None:
        kind = stored.type if stored.type == values.type else pa.float64()
        is_mixed = values.null_count < len(values)
        values = pc.coalesce(stored.cast(kind), values.cast(kind)) if is_mixed else stored
    if distinct.null_count > draft.values.null_count:
        is_odd = pc.and_(distinct.is_null(), draft.values.is_valid())
        return _with_odd_cells(draft, values, is_odd, gaps)
    draft.schema["type"] = draft.kind
    if words := sorted(draft.no_values - {""}):
        note(f"read {words} in {draft.name!r} as missing.")
    if draft.kind in ("date", "time"):
        _note_spelling(draft, distinct)
    if draft.kind != "number":
        return values
    _record_unit(draft, values)
    return _without_codes(draft, values)


def _parse(draft: Draft, marks: set[str]) -> pa.Array:
    if draft.kind == "number":
        return draft.readings[_choose_mark(draft, marks)]
    if draft.kind == "time":
        return dates.parse_times(draft.values)
    if draft.kind == "boolean":
        lower = pc.utf8_lower(draft.values)
        return pa.array([False, True]).take(pc.index_in(lower, pa.array(["false", "true"])))
    earlier = draft.schema["date_order"]
    values, order = dates.parse_dates(draft.name, draft.values, draft.options, earlier)
    draft.schema["date_order"] = order
    return values


def _choose_mark(draft: Draft, marks: set[str]) -> str:
    """Settle a number such as 1.234 by the marks that the other columns need."""
    first, *others = draft.readings.values()
    if not others:
        mark = draft.schema["decimal"] = next(iter(draft.readings))
        is_unusual = mark == "," and (draft.source == "," or "." in marks)
        if is_unusual and draft.is_guess and not draft.options.decimal:
            note(f"read {draft.name!r} with decimal commas. For text, set {draft.text_option}.")
        return mark
    draft.schema["decimal"] = only = next(iter(marks)) if len(marks) == 1 else None
    differs = pc.not_equal(first.cast("float64", safe=False), others[0].cast("float64", safe=False))
    if not pc.any(differs).as_py():
        return "."
    example = draft.values.filter(differs)[0].as_py()
    if draft.source in (",", ONE_COLUMN) and "." in example and "," not in marks:
        only = "."
    elif not only:
        raise ValueError(
            f"In the column {draft.name!r}, {example} may have a decimal mark or a thousands "
            "separator. Name the decimal mark: set `decimal='.'` or `decimal=','`."
        )
    elif only not in example or draft.source == ",":
        note(
            f"read {example} in {draft.name!r} with {only!r} as the decimal mark, like the "
            "other columns. If that is wrong, set `decimal`."
        )
    draft.schema["decimal"] = only
    return only


def _with_odd_cells(draft: Draft, values: pa.Array, is_odd: pa.Array, gaps: list[str]) -> pa.Array:
    """Some cells do not have the column's type. Stop, unless it is plainly a column of text."""
    odd = pc.unique(draft.values.filter(is_odd))
    count, shown = pc.sum(draft.for_each_row(is_odd)).as_py(), odd[:5].to_pylist()
    if draft.is_guess and not _are_mistakes(draft.kind, odd, count, values):
        is_mostly_values = count < len(values) - values.null_count
        return _as_text(
            draft, f"it holds {shown[:3]}" if is_mostly_values or draft.options.decimal else ""
        )
    missing = option(missing=gaps + odd[:20].to_pylist())
    advice = f"If they mean that there is no value, set {missing}."
    if draft.is_guess:
        raise ValueError(
            f"The column {draft.name!r} has the type {draft.kind}, except for {shown}. {advice} "
            f"If the column is text, set {draft.text_option}. Otherwise, correct these cells."
        )
    unit, mark = draft.schema["unit"], draft.schema["decimal"]
    other = "," if mark == "." else "."
    symbol = "" if numbers.is_word(draft.unit) else draft.unit
    if draft.kind == "number" and not numbers.parse(odd, other, unit or symbol).null_count:
        advice = f"If this file has another decimal mark, set {option(decimal=other)}."
    raise ValueError(
        f"In the first file, the column {draft.name!r} had the type {draft.kind}"
        f"{f' and the unit {unit}' if unit else ''}, but here it holds {shown}. {advice} "
        "Otherwise, correct these cells."
    )


def _record_unit(draft: Draft, values: pa.Array) -> None:
    if draft.unit == "%" and draft.schema["unit"] == "":
        raise ValueError(
            f"The column {draft.name!r} has percentages, so 5% would be 0.05. In the first "
            "file it had plain numbers above 1. Write the numbers as in the first file."
        )
    if draft.schema["unit"]:
        return
    if draft.unit == "%":
        note(f"read the percentages in {draft.name!r} as fractions: 12% is 0.12.")
    elif numbers.is_word(draft.unit):
        note(f"read {draft.name!r} as numbers, without the unit {draft.unit!r}.")
    sizes = numbers.sizes(values)
    sample = sizes[sizes > 0][:100]  # 0 fits any unit
    are_fractions = 2 * (sample <= 1).sum() >= len(sample)
    draft.schema["unit"] = draft.unit or (None if are_fractions else "")


def _note_spelling(draft: Draft, distinct: pa.Array) -> None:
    """Show how a time, or a date that is more than three numbers and a time, was read."""
    first = pc.index(draft.values.is_valid(), True).as_py()
    example = draft.values[first].as_py() if first >= 0 else None
    if draft.is_guess and example and not re.fullmatch(PLAIN_DATE, example):
        note(
            f"read {draft.name!r} as {draft.kind}s: {example} is {distinct[first]}. For text, "
            f"set {draft.text_option}."
        )


def _without_codes(draft: Draft, values: pa.Array) -> pa.Array:
    """Apply `missing` to numbers, so that -200 also stands for -200.0."""
    if not draft.schema["missing"]:
        return values
    codes = numbers.parse(pa.array(draft.schema["missing"]), draft.schema["decimal"] or ".")
    return without(values, codes.drop_null().cast(pa.float64(), safe=False))


def _as_text(draft: Draft, reason: str = "") -> pa.Array:
    if draft.column.stored is not None:
        draft.load(Column(draft.column.as_text()))
    if reason:
        note(f"kept {draft.name!r} as text, because {reason}.")
    if draft.is_guess and len(draft.source) == 1 and numbers.holds(draft.words, "\n"):
        note(f"quotes in {draft.name!r} enclose line breaks. Check that they enclose no rows.")
    draft.kind, draft.schema = "text", text_schema(draft.schema["missing"])
    return draft.for_each_row(draft.words)


def _are_mistakes(kind: str, odd: pa.Array, count: int, values: pa.Array) -> bool:
    """Say whether `count` odd cells are mistakes among values, not codes or categories."""
    good, distinct = len(values) - values.null_count, pc.count_distinct(values).as_py()
    if count >= good or (kind == "date" and numbers.any_match(odd, SEASON)):
        return False
    is_measured = distinct > 2 and (kind == "date" or pa.types.is_floating(values.type))
    if kind == "number" and numbers.any_match(odd, CODE):
        return is_measured and distinct > 10 and len(odd) <= 3
    is_rare_word = 20 * count <= good and not numbers.any_match(odd, r"\d")
    return is_rare_word or ((is_measured or distinct > 10) and (len(odd) <= 5 or 5 * count <= good))
