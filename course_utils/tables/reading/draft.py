"""Step 4, first half: find what one column shows about itself, without the other columns."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading import numbers
from course_utils.tables.reading.cells import MISSING, NO_VALUE, Column, kind_of, tidy, without
from course_utils.tables.reading.options import Options
from course_utils.tables.reading.schema import ColumnSchema, text_schema

STORED_KINDS = {
    pa.types.is_integer: "number",
    pa.types.is_floating: "number",
    pa.types.is_timestamp: "date",
    pa.types.is_date: "date",
    pa.types.is_duration: "time",
    pa.types.is_boolean: "boolean",
}


class Draft:
    """A column with its likely type, `kind`. `source` is "workbook", "parquet" or the separator."""

    def __init__(
        self, name: str, column: Column, options: Options, source: str, earlier: ColumnSchema | None
    ) -> None:
        self.name, self.options, self.source = name, options, source
        self.text_option = options.with_text(name)
        self.schema = (earlier or text_schema()).copy()
        if options.missing is not None:
            self.schema["missing"] = [str(gap) for gap in options.missing]
        asked = earlier["type"] if earlier else None
        if name in options.text:
            asked = "text"
        self.is_guess = asked is None
        stored = _stored_kind(column.stored)
        if asked and stored and asked != stored:
            column = Column(column.as_text())
        self.load(column)
        sample = self.values.drop_null()[:50].to_pylist()
        self.unit = numbers.find_unit(sample)
        self.kind = asked or stored or self._guess(sample)
        self.readings = self._numbers(sample) if self.kind == "number" else {}
        may_be_text = self.is_guess and self.kind == "number"
        self.reason_for_text = self._reason_for_text(sample) if may_be_text else None

    def load(self, column: Column) -> None:
        """Find the distinct cells: `words` for a column of text, and `values` for other types."""
        self.column, words, self.places = column, column.text, None
        start = words[: max(200, len(words) // 50)]
        if len(pc.unique(start)) < 0.9 * len(start):  # repeated cells are read only once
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
        self.words = without(words, pa.array(self.gaps, pa.string()))
        self.values = without(self.words, pa.array(self.no_values, pa.string()))

    def for_each_row(self, distinct: pa.Array) -> pa.Array:
        """Turn one result for each distinct cell into one for each row."""
        return distinct if self.places is None else distinct.take(self.places)

    def clear_mark(self) -> str | None:
        """Return the decimal mark, if all cells fit it and not the other one."""
        if len(self.readings) != 1 or self.reason_for_text:
            return None
        ((mark, values),) = self.readings.items()
        return mark if values.null_count == self.values.null_count else None

    def _guess(self, sample: list[str]) -> str:
        if self.source == "parquet" or self.is_protected:
            return "text"
        if not sample:
            return "text" if self.words.null_count < len(self.words) else "number"
        if numbers.are_plain(sample):
            return "number"
        kinds = Counter(
            "number" if self.unit and numbers.is_number(cell, any_unit=True) else kind_of(cell)
            for cell in sample
        )
        kind = max(("number", "date", "time", "boolean"), key=kinds.__getitem__)
        return kind if 4 * kinds[kind] >= len(sample) else "text"

    def _numbers(self, sample: list[str]) -> dict[str, pa.Array]:
        """Return the numbers by each decimal mark that fits as many cells as any other."""
        marks = self.options.decimal or self.schema["decimal"] or numbers.likely_marks(sample)
        # The other numbers, stored in this file or read from the first one, have no unit.
        is_plain = self.column.stored is not None or not self.is_guess
        own = "" if is_plain and numbers.is_word(self.unit) else self.unit
        unit = self.schema["unit"] or own
        readings = {mark: numbers.parse(self.values, mark, unit) for mark in marks}
        fewest = min(values.null_count for values in readings.values())
        return {mark: values for mark, values in readings.items() if values.null_count == fewest}

    def _reason_for_text(self, sample: list[str]) -> str | None:
        """Say why cells that look like numbers are text, if they are."""
        values = next(iter(self.readings.values()))
        if numbers.are_codes(self.values, values):
            return "it holds codes, such as 007, telephone numbers or very long numbers"
        is_settled = self.options.decimal or self.column.stored is not None
        if is_settled or values.null_count == len(values):
            return None
        advice = "For numbers, set `decimal='.'` or `decimal=','`"
        if self.source == "workbook":
            return f"its cells are stored as text. {advice}"
        if numbers.are_versions(self.values, sample):
            return f"it holds values such as 3.1 and 3.10. {advice}"
        is_whole = pa.types.is_integer(values.type)
        if numbers.is_word(self.unit) and is_whole and len(pc.unique(values)) <= 10:
            return f"it has few values, which end in {self.unit!r}. {advice}"
        return None


def _stored_kind(stored: pa.Array | None) -> str | None:
    if stored is None:
        return None
    return next((kind for fits, kind in STORED_KINDS.items() if fits(stored.type)), "text")
