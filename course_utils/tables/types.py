"""Turn columns of text into numbers, dates and booleans, where every cell agrees."""

import difflib
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Column: TypeAlias = pa.ChunkedArray
MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N", "?", "-", ".")
# These may be real categories, so they count as missing only among numbers, dates and booleans.
_WORDS = ("none", "na", "n/a", "n.a.", "null", "nil", "missing", "unknown", "--", "–", "—")
NO_VALUE = (*_WORDS, *map(str.upper, _WORDS), *map(str.title, _WORDS), "NaT", "#DIV/0!", "#VALUE!")
UNIT = r"[$€£¥₹%]"
NUMBER = {
    mark: rf"^[-+]?((\d+|[1-9]\d?\d?([{group} ']\d\d\d)+)([{mark}]\d*)?|[{mark}]\d+)"
    r"([eE][-+]?\d+)?$"
    for mark, group in (".,", ",.")
}
NOT_FINITE = "(?i)^[-+]?inf(inity)?$"
DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b"
DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ,]+\d{2,4}|[A-Za-z]{3,9}\.? \d\d?,? \d{4})([ T,]+\d\d?:\d\d.*)?$"
)


def convert(
    cells: pa.Table,
    sep: str,
    decimal: str | None,
    dayfirst: bool | None,
    missing: Sequence[str],
    text: Sequence[str],
) -> pd.DataFrame:
    """Give each column its type, and leave out the rows that are wholly empty."""
    names = cells.column_names
    check_names(text, names)
    columns = _without_empty_rows(cells).columns
    keep = [name in text for name in names]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow lets go of Python's lock
        found = list(pool.map(partial(_readings, missing=[*map(str, missing)]), columns, keep))

    marks = {next(iter(readings)) for readings in found if len(readings) == 1} & {".", ","}
    typed, gaps = {}, set[str]()
    for name, column, readings in zip(names, columns, found, strict=True):
        if len(readings) == 2:
            typed[name] = readings[decimal or _decimal_mark(name, column, marks, sep)]
        elif "date" in readings:
            typed[name] = _dates(name, readings["date"], dayfirst)
        else:
            (typed[name],) = readings.values()
        if list(readings) == [","] and not decimal and (sep == "," or "." in marks):
            print(f"Note: read {name!r} as numbers with decimal commas. If it is not, set `text`.")
        if "text" in readings and name not in text:
            _notes_on_text(name, readings["text"])
        if "text" in readings and typed[name].null_count:
            spelt = pc.unique(column.filter(typed[name].is_null())).drop_null()
            gaps.update(gap.strip() for gap in spelt.to_pylist())
    if spellings := sorted(gaps - {""}):
        print(f"Note: took {spellings} for missing in text too. If that is wrong, set `missing`.")
    if re.match(r"(?i)(grand )?totals?\b|sum$", columns[0][-1].as_py() or ""):
        print("Note: the last row looks like a total. If it is one, set `footer` to 1.")
    return to_pandas(pa.table(typed))


def to_pandas(table: pa.Table) -> pd.DataFrame:
    """Convert with the types that the rest of the course expects."""
    booleans = {pa.bool_(): pd.BooleanDtype()}
    return table.to_pandas(types_mapper=booleans.get, date_as_object=False, ignore_metadata=True)


def check_names(wanted: Iterable[str], names: Sequence[str]) -> None:
    """Stop at a name that is no column, and offer the nearest one."""
    for name in wanted:
        if name not in names:
            folded = {other.casefold(): other for other in names}
            (nearest,) = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0)
            raise ValueError(f"There is no column {name!r}. The nearest is {folded[nearest]!r}.")


def is_value(cell: str) -> bool:
    """Say whether a cell is a number or a date, and so an unlikely name for a column."""
    return any(re.match(pattern, cell) for pattern in (*NUMBER.values(), DATE))


def is_blank(column: Column) -> Column:
    """Say of each cell whether it is empty or all spaces."""
    return pc.utf8_is_space(column).fill_null(True)


def _without_empty_rows(cells: pa.Table) -> pa.Table:
    blank = True
    for column in cells.columns:
        blank = pc.and_(blank, is_blank(column))
        if not pc.any(blank).as_py():
            return cells
    return cells.filter(pc.invert(blank))


def _readings(column: Column, keep: bool, missing: Sequence[str]) -> dict[str, Column]:
    """Return each way to read all of a column. A number's key is the decimal mark it assumes."""
    # Most columns are bare numbers, which need no cleaning unless one of them means "missing".
    if not (keep or any(map(is_value, missing))) and (readings := _numbers(column)):
        return readings
    column = _without(pc.utf8_trim_whitespace(column), ["", *missing])
    if keep:
        return {"text": column}
    if column.null_count == len(column):
        return {"empty": column.cast(pa.float64())}
    if readings := _numbers(column):
        return readings
    start = _without(_start(column), NO_VALUE)
    if not _all(start, r"(?i)\p{Nd}|^(true|false)$"):
        return {"text": column}
    values = _without(column, NO_VALUE)
    if values.null_count == len(values):
        return {"text": column}
    if _all(values, "(?i)^(true|false)$"):
        return {"boolean": values.cast(pa.bool_())}
    if _all(values, DATE):
        return {"date": values}
    if not _all(values, r"^[^\pL\p{No}]*$"):
        return _numbers(values) or {"text": column}
    values = pc.utf8_normalize(values, "NFKC")  # full-width digits, no-break spaces
    # A sign such as $ or % is taken off only if the column has no other.
    unit = re.findall(UNIT, _start(values)[0].as_py())[:1]
    for odd, usual in ("\u2212-", "\u2019'", *((sign, "") for sign in unit)):
        values = pc.replace_substring(values, odd, usual)
    values = pc.utf8_trim_whitespace(values)
    values = pc.replace_substring_regex(values, r"^\((.+)\)$|^(.+)-$", r"-\1\2")  # as in accounts
    return _numbers(values) or {"text": column}


def _numbers(column: Column) -> dict[str, Column]:
    readings = {}
    for mark, group in (".,", ",."):
        if (values := _with_mark(column, mark, group)) is not None:
            readings[mark] = values
            if not _has(column, mark) and not _has(column, group):
                readings = {"whole": values}
                break
    if not readings or column.null_count == len(column):
        return {}
    # 007 is a code, and so is a run of digits that a float would round.
    zero_led = pc.and_(pc.greater_equal(column, "00"), pc.less(column, "0:"))
    largest = pc.max(pc.abs(next(iter(readings.values())))).as_py()
    is_code = pc.any(zero_led).as_py() or (largest >= 2**53 and _all(column, r"^-?\d+$"))
    return {} if is_code else readings


def _with_mark(column: Column, mark: str, group: str) -> Column | None:
    """Read a column with `mark` before the decimals and `group` between thousands, if it fits."""
    if not _all(_start(column), f"{NUMBER[mark]}|{NOT_FINITE}"):
        return None
    digits = column if mark == "." else pc.replace_substring(column, ",", ".")
    # The cast is a far quicker check than the pattern, which only grouped digits need.
    values = None if mark == "," and _has(column, ".") else _cast(digits, pa.float64())
    if values is None:
        if not _all(column, NUMBER[mark]):
            return None
        digits = pc.replace_substring(
            pc.replace_substring_regex(column, f"[{group} ']", ""), mark, "."
        )
        values = digits.cast(pa.float64())
    whole = _cast(digits, pa.int64())
    return values if whole is None else whole


def _decimal_mark(name: str, column: Column, marks: set[str], sep: str) -> str:
    """Settle a column such as 1.234 or 1,234 by the `marks` that the other columns need."""
    example = column.filter(pc.match_substring_regex(column, r"\d[.,]\d"))[0].as_py()
    if sep == "," and "." in example and "," not in marks:
        return "."
    if len(marks) != 1:
        raise ValueError(
            f"In the column {name!r}, {example} may have a decimal mark or a thousands separator. "
            'Set `decimal` to "." or ",".'
        )
    (mark,) = marks
    if mark not in example or sep == ",":
        print(
            f"Note: read {example} in {name!r} with {mark!r} as the decimal mark, like the other "
            "columns. If that is wrong, set `decimal`."
        )
    return mark


def _dates(name: str, column: Column, dayfirst: bool | None) -> Column:
    distinct = pc.unique(column).drop_null()
    spelt = distinct.to_pandas()
    parts = spelt[spelt.str.match(DAY_AND_MONTH)].str.extract(DAY_AND_MONTH).astype(int)
    if len(parts):
        example = spelt[parts.index[0]]
        orders = [order for order, month in ((True, 1), (False, 0)) if parts[month].max() <= 12]
        if len(orders) == 2 and dayfirst is None and (parts[0] != parts[1]).any():
            raise ValueError(
                f"In the column {name!r}, dates such as {example} may have the day or the month "
                "first. Set `dayfirst` to True or False."
            )
        if not orders or dayfirst not in (None, *orders):
            raise ValueError(
                f"The dates in {name!r} do not all have the same one of day and month first, or "
                "not the one that `dayfirst` says. Mend them, or list the column in `text`."
            )
        order = r"\3-\2-\1" if (orders[0] if dayfirst is None else dayfirst) else r"\3-\1-\2"
        spelt = spelt.str.replace(DAY_AND_MONTH, order, regex=True)
        if parts[2].min() < 100:
            print(f"Note: in {name!r}, took the last part of {example} for a year, 1969 to 2068.")
            spelt = spelt.str.replace(r"^(69|[7-9]\d)-", r"19\1-", regex=True)
            spelt = spelt.str.replace(r"^(\d\d)-(\d)", r"20\1-\2", regex=True)
    for layout in ("ISO8601", "mixed"):  # the second is far slower
        with suppress(ValueError):
            times = pd.to_datetime(spelt, format=layout, utc=True).dt.tz_localize(None)
            return pa.array(times.dt.as_unit("us")).take(pc.index_in(column, distinct))
    odd = spelt[pd.to_datetime(spelt, format="mixed", utc=True, errors="coerce").isna()]
    print(f"Note: kept {name!r} as text: {distinct[odd.index[0]].as_py()!r} is no date.")
    return column


def _notes_on_text(name: str, values: Column) -> None:
    if pc.any(pc.match_substring(values, "\n")).as_py():
        print(f"Note: quotes in {name!r} enclose line breaks. Check that they enclose no rows.")
    pattern = "|".join([*NUMBER.values(), DATE])
    if pc.any(pc.match_substring_regex(_start(values), pattern)).as_py():
        fits = pc.match_substring_regex(values, pattern)
        odd = pc.unique(values.filter(pc.invert(fits)))
        if pc.mean(fits).as_py() > (0.5 if len(odd) < 3 else 0.9):
            cause = "codes such as 007, very long numbers, or numbers in mixed forms"
            if len(odd):
                cause = f"{odd[:3].to_pylist()}. If that means no value, add it to `missing`"
            print(f"Note: kept {name!r} as text, because it holds {cause}.")


def _start(column: Column) -> Column:
    """Return the first few values, which rule most readings out at little cost."""
    start = column[:100].drop_null()
    return start if len(start) else column.drop_null()[:100]


def _all(column: Column, pattern: str) -> bool:
    parts = (_start(column), column)
    return all(pc.all(pc.match_substring_regex(p, pattern), min_count=0).as_py() for p in parts)


def _has(column: Column, mark: str) -> bool:
    return any(pc.any(pc.match_substring(part, mark)).as_py() for part in (_start(column), column))


def _cast(column: Column, kind: pa.DataType) -> Column | None:
    with suppress(pa.ArrowInvalid):
        _start(column).cast(kind)
        return column.cast(kind)
    return None


def _without(column: Column, gaps: Sequence[str]) -> Column:
    is_gap = pc.is_in(column, pa.array(gaps))
    return pc.if_else(is_gap, None, column) if pc.any(is_gap).as_py() else column
