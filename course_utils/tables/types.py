"""Step 4: give each column its type, and record how it was read."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypedDict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables import dates, numbers
from course_utils.tables.cells import MISSING, NO_VALUE, Column, kind_of, tidy
from course_utils.tables.options import Options, note, option
from course_utils.tables.split import ONE_COLUMN

# Such cells among numbers or dates show a column of codes: A, 12b, PC 17599; the season 2015-16.
CODE = r"^([A-Za-z]|\d+[a-z]|[A-Z].*\d.*|[A-Z\d ./-]*\d[A-Z\d ./-]*|[A-Z]( [A-Z])+)$"
SEASON = r"^\d{4}[-/]\d\d$"
PLAIN_DATE = r"\d+[-/.]\d+[-/.]\d+([ T][\d:.]+)?"


class ColumnSchema(TypedDict):
    """How a column was read. None means that the file did not show it."""

    type: str  # "number", "date", "time", "boolean" or "text"
    decimal: str | None
    date_order: str | None  # "DMY", "MDY" or "YMD"
    unit: str | None  # "" for plain numbers that are too large to be percentages
    missing: list[str] | None  # None for the default list


Schema: TypeAlias = dict[str, ColumnSchema]


def check_names(wanted: Iterable[str], names: Sequence[str]) -> None:
    """Stop at a name that is no column, and offer the nearest one."""
    for name in wanted:
        if name not in names:
            folded = {other.casefold(): other for other in names}
            (nearest,) = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0)
            raise ValueError(f"There is no column {name!r}. The nearest is {folded[nearest]!r}.")


def convert(
    columns: Mapping[str, Column], options: Options, source: str, earlier: Schema
) -> tuple[pd.DataFrame, Schema]:
    """Return the table and its schema. `source` is "workbook", "parquet" or the separator."""

    def draft(name: str) -> Draft:
        return Draft(name, columns[name], options, source, earlier.get(name))

    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow works without Python's lock
        drafts = list(pool.map(draft, columns))
    marks = {mark for one in drafts if (mark := one.clear_mark())}
    gaps = sorted({gap for one in drafts for gap in one.gaps if gap})
    typed = {one.name: one.finish(marks, gaps) for one in drafts}
    lost = {gap for one in drafts if one.kind == "text" and one.is_guess for gap in one.gaps} - {""}
    if lost and options.missing is None:
        note(f"read {sorted(lost)} as missing in text too. If that is wrong, set `missing=[]`.")
    booleans = {pa.bool_(): pd.BooleanDtype()}
    table = pa.table(typed).to_pandas(types_mapper=booleans.get, date_as_object=False)
    return table, {one.name: one.schema for one in drafts}


class Draft:
    """A column whose type is not final. The work is done once for each distinct cell."""

    def __init__(
        self, name: str, column: Column, options: Options, source: str, earlier: ColumnSchema | None
    ) -> None:
        self.name, self.column, self.options, self.source = name, column, options, source
        self.schema = (earlier or _unknown()).copy()
        if options.missing is not None:
            self.schema["missing"] = [str(gap) for gap in options.missing]
        asked = "text" if name in options.text else earlier and earlier["type"]
        self.is_guess, stored = not asked, _stored_kind(column.stored)
        if asked and stored not in (asked, None):
            self.column = Column(column.as_text())
        self._clean()
        sample = self.values.drop_null()[:50].to_pylist()
        self.unit = numbers.find_unit(sample)
        self.kind = asked or stored or self._guess(sample)
        self.readings = self._numbers(sample) if self.kind == "number" else {}
        self.reason = self._reason_for_text() if self.is_guess and self.readings else None

    def _clean(self) -> None:
        """Find the distinct cells: `words` for a column of text, and `values` for other types."""
        words, self.places = self.column.text, None
        if len(pc.unique(start := words[:2000])) < 0.9 * len(start):  # or there is nothing to gain
            coded = words.dictionary_encode()
            words, self.places = coded.dictionary, coded.indices
        words = pc.utf8_trim_whitespace(words)
        self.is_protected = bool(pc.any(pc.starts_with(words, '="')).as_py())
        if self.is_protected:
            words = pa.array(map(tidy, words.to_pylist()), pa.string())
        # Parquet has its own mark for a missing value.
        default = [] if self.source == "parquet" else ["", *MISSING]
        missing = default if self.schema["missing"] is None else ["", *self.schema["missing"]]
        is_special = pc.is_in(words, pa.array(["", *missing, *NO_VALUE]))
        found = set(pc.unique(words.filter(is_special)).to_pylist())
        self.gaps, self.no_values = found.intersection(missing), found.difference(missing)
        self.words = _without(words, pa.array(self.gaps, pa.string()))
        self.values = _without(self.words, pa.array(self.no_values, pa.string()))

    def _for_each_row(self, distinct: pa.Array) -> pa.Array:
        return distinct if self.places is None else distinct.take(self.places)

    def _guess(self, sample: list[str]) -> str:
        if self.source == "parquet" or self.is_protected:
            return "text"
        if not sample:
            return "text" if self.words.null_count < len(self.words) else "number"
        kinds = Counter(
            "number" if self.unit and numbers.is_number(cell, any_unit=True) else kind_of(cell)
            for cell in sample
        )
        kind = max(("number", "date", "time", "boolean"), key=kinds.__getitem__)
        return kind if 4 * kinds[kind] >= len(sample) else "text"

    def _numbers(self, sample: list[str]) -> dict[str, pa.Array]:
        """Return the numbers by each decimal mark that fits as many cells as any other."""
        marks = self.options.decimal or self.schema["decimal"] or numbers.likely_marks(sample)
        unit = self.schema["unit"] or self.unit
        readings = {mark: numbers.parse(self.values, mark, unit) for mark in marks}
        fewest = min(values.null_count for values in readings.values())
        return {mark: values for mark, values in readings.items() if values.null_count == fewest}

    def clear_mark(self) -> str | None:
        """Return the decimal mark, if all cells fit it and not the other one."""
        if len(self.readings) != 1:
            return None
        ((mark, values),) = self.readings.items()
        fits = values.null_count == self.values.null_count
        return mark if fits and not self.reason else None

    def finish(self, marks: set[str], gaps: list[str]) -> pa.Array:
        """Return the column, given the decimal `marks` and the `gaps` of the whole file."""
        if self.kind == "text" and self.column.stored is not None:
            return self.column.stored  # such as lists, in Parquet
        if self.kind == "text":
            return self._as_text()
        if self.reason:
            return self._as_text(self.reason)
        distinct = self._parse(marks)
        values = self._for_each_row(distinct)
        if (stored := self.column.stored) is not None:
            kind = stored.type if stored.type == values.type else pa.float64()
            is_mixed = values.null_count < len(values)
            values = pc.coalesce(stored.cast(kind), values.cast(kind)) if is_mixed else stored
        if distinct.null_count > self.values.null_count:
            is_odd = pc.and_(distinct.is_null(), self.values.is_valid())
            return self._with_odd_cells(values, is_odd, gaps)
        self.schema["type"] = self.kind
        if words := sorted(self.no_values - {""}):
            note(f"read {words} in {self.name!r} as missing.")
        if self.kind in ("date", "time"):
            self._note_spelling(distinct)
        if self.kind != "number":
            return values
        self._record_unit(values)
        return self._without_codes(values)

    def _parse(self, marks: set[str]) -> pa.Array:
        if self.kind == "number":
            return self.readings[self._choose_mark(marks)]
        if self.kind == "time":
            return dates.parse_times(self.values)
        if self.kind == "boolean":
            lower = pc.utf8_lower(self.values)
            return pa.array([False, True]).take(pc.index_in(lower, pa.array(["false", "true"])))
        earlier = self.schema["date_order"]
        values, order = dates.parse_dates(self.name, self.values, self.options, earlier)
        self.schema["date_order"] = order
        return values

    def _choose_mark(self, marks: set[str]) -> str:
        """Settle a number such as 1.234 by the marks that the other columns need."""
        first, *others = self.readings.values()
        if not others:
            mark = self.schema["decimal"] = next(iter(self.readings))
            is_unusual = mark == "," and (self.source == "," or "." in marks)
            if is_unusual and self.is_guess and not self.options.decimal:
                note(f"read {self.name!r} with decimal commas. If it is text, set {self._text()}.")
            return mark
        self.schema["decimal"] = only = next(iter(marks)) if len(marks) == 1 else None
        differs = pc.not_equal(
            first.cast("float64", safe=False), others[0].cast("float64", safe=False)
        )
        if not pc.any(differs).as_py():
            return "."
        example = self.values.filter(differs)[0].as_py()
        if self.source in (",", ONE_COLUMN) and "." in example and "," not in marks:
            only = "."
        elif not only:
            raise ValueError(
                f"In the column {self.name!r}, {example} may have a decimal mark or a thousands "
                "separator. Name the decimal mark: set `decimal='.'` or `decimal=','`."
            )
        elif only not in example or self.source == ",":
            note(
                f"read {example} in {self.name!r} with {only!r} as the decimal mark, like the "
                "other columns. If that is wrong, set `decimal`."
            )
        self.schema["decimal"] = only
        return only

    def _reason_for_text(self) -> str | None:
        """Say why cells that look like numbers are text, if they are."""
        values = next(iter(self.readings.values()))
        if numbers.are_codes(self.values, values):
            return "it holds codes, such as 007, telephone numbers or very long numbers"
        if (
            self.options.decimal
            or self.column.stored is not None
            or values.null_count == len(values)
        ):
            return None
        if self.source == "workbook":
            return "its cells are stored as text. For numbers, set `decimal='.'` or `decimal=','`"
        if numbers.are_versions(self.values):
            return "it holds values such as 3.1 and 3.10. For numbers, set `decimal='.'`"
        is_word = self.unit and not re.fullmatch(numbers.SYMBOL, self.unit)
        if is_word and pa.types.is_integer(values.type) and len(pc.unique(values)) <= 10:
            return f"it has few values, which end in {self.unit!r}. For numbers, set `decimal='.'`"
        return None

    def _with_odd_cells(self, values: pa.Array, is_odd: pa.Array, gaps: list[str]) -> pa.Array:
        """Some cells do not have the column's type. Stop, unless it is plainly a column of text."""
        odd = pc.unique(self.values.filter(is_odd))
        count, shown = pc.sum(self._for_each_row(is_odd)).as_py(), odd[:5].to_pylist()
        if self.is_guess and not _are_mistakes(self.kind, odd, count, values):
            is_mostly_values = count < len(values) - values.null_count
            return self._as_text(
                f"it holds {shown[:3]}" if is_mostly_values or self.options.decimal else ""
            )
        missing = option(missing=gaps + odd[:20].to_pylist())
        advice = f"If they mean that there is no value, set {missing}."
        if self.is_guess:
            raise ValueError(
                f"The column {self.name!r} has the type {self.kind}, except for {shown}. {advice} "
                f"If the column is text, set {self._text()}. Otherwise, correct these cells."
            )
        unit, mark = self.schema["unit"], self.schema["decimal"]
        other = "," if mark == "." else "."
        if self.kind == "number" and not numbers.parse(odd, other, unit or self.unit).null_count:
            advice = f"If this file has another decimal mark, set {option(decimal=other)}."
        raise ValueError(
            f"In the first file, the column {self.name!r} had the type {self.kind}"
            f"{f' and the unit {unit}' if unit else ''}, but here it holds {shown}. {advice} "
            "Otherwise, correct these cells."
        )

    def _record_unit(self, values: pa.Array) -> None:
        if self.unit == "%" and self.schema["unit"] == "":
            raise ValueError(
                f"The column {self.name!r} has percentages, so 5% would be 0.05. In the first "
                "file it had plain numbers above 1. Write the numbers as in the first file."
            )
        if self.schema["unit"]:
            return
        if self.unit == "%":
            note(f"read the percentages in {self.name!r} as fractions: 12% is 0.12.")
        elif self.unit and not re.fullmatch(numbers.SYMBOL, self.unit):
            note(f"read {self.name!r} as numbers, without the unit {self.unit!r}.")
        sizes = [abs(value) for value in values.drop_null()[:100].to_pylist()]
        are_fractions = 2 * sum(size <= 1 for size in sizes) >= len(sizes)
        self.schema["unit"] = self.unit or (None if are_fractions else "")

    def _note_spelling(self, distinct: pa.Array) -> None:
        """Show how a time, or a date that is more than three numbers and a time, was read."""
        first = pc.index(self.values.is_valid(), True).as_py()
        example = self.values[first].as_py() if first >= 0 else None
        if self.is_guess and example and not re.fullmatch(PLAIN_DATE, example):
            note(
                f"read {self.name!r} as {self.kind}s: {example} is {distinct[first]}. For text, "
                f"set {self._text()}."
            )

    def _without_codes(self, values: pa.Array) -> pa.Array:
        """Apply `missing` to numbers, so that -200 also stands for -200.0."""
        if not self.schema["missing"]:
            return values
        codes = numbers.parse(pa.array(self.schema["missing"]), self.schema["decimal"] or ".")
        return _without(values, codes.drop_null().cast(pa.float64(), safe=False))

    def _as_text(self, reason: str = "") -> pa.Array:
        if self.column.stored is not None:
            self.column = Column(self.column.as_text())
            self._clean()
        if reason:
            note(f"kept {self.name!r} as text, because {reason}.")
        if self.is_guess and len(self.source) == 1 and numbers.holds(self.words, "\n"):
            note(f"quotes in {self.name!r} enclose line breaks. Check that they enclose no rows.")
        self.kind, self.schema = "text", _unknown(self.schema["missing"])
        return self._for_each_row(self.words)

    def _text(self) -> str:
        return option(text=[*self.options.text, self.name])


def _are_mistakes(kind: str, odd: pa.Array, count: int, values: pa.Array) -> bool:
    """Say whether `count` odd cells are mistakes among values, not codes or categories."""

    def any_odd(pattern: str) -> bool:
        return pc.any(pc.match_substring_regex(odd, pattern)).as_py()

    good, distinct = len(values) - values.null_count, pc.count_distinct(values).as_py()
    if count >= good or (kind == "date" and any_odd(SEASON)):
        return False
    is_measured = distinct > 2 and (kind == "date" or pa.types.is_floating(values.type))
    if kind == "number" and any_odd(CODE):
        return is_measured and distinct > 10 and len(odd) <= 3
    is_rare_word = 20 * count <= good and not any_odd(r"\d")
    return is_rare_word or ((is_measured or distinct > 10) and (len(odd) <= 5 or 5 * count <= good))


def _stored_kind(stored: pa.Array | None) -> str | None:
    if stored is None:
        return None
    checks = {
        "number": (pa.types.is_integer, pa.types.is_floating),
        "date": (pa.types.is_timestamp, pa.types.is_date),
        "time": (pa.types.is_duration,),
        "boolean": (pa.types.is_boolean,),
    }
    return next((kind for kind in checks if any(f(stored.type) for f in checks[kind])), "text")


def _unknown(missing: list[str] | None = None) -> ColumnSchema:
    return {"type": "text", "decimal": None, "date_order": None, "unit": None, "missing": missing}


def _without(cells: pa.Array, gaps: pa.Array) -> pa.Array:
    if not len(gaps):
        return cells
    return pc.if_else(pc.is_in(cells.cast(gaps.type, safe=False), gaps), None, cells)
