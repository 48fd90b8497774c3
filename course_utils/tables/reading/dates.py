"""Read dates and times of day as people write them."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading.options import Options, note, option

MOMENT = r"(?s)^(?P<day>.*?)(?:[ T,]+(?P<clock>\d\d?:\d\d.*))?$"
# These three numbers can be read in several orders.
THREE_NUMBERS = re.compile(
    r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})|(\d\d?)/(\d\d?)/(\d\d)|(\d\d)[-.](\d\d)[-.](\d\d)"
)
YEAR, MONTH, DAY = r"(?P<Y>\d{4})", r"(?P<M>\d\d?)", r"(?P<D>\d\d?)(?:st|nd|rd|th)?"
NAME, RECENT = r"(?P<M>[^\W\d_]{3,10})\.?", r"(?P<Y>(?:19|20)\d\d)"
WEEKDAY = r"(?:[^\W\d_]{2,10}\.?, |(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]* )?"
FORMS = [
    re.compile(form)
    for form in (
        rf"{YEAR}[-/.] ?{MONTH}[-/.] ?{DAY}\.?",
        rf"{YEAR}[年년] ?{MONTH}[月월](?: ?{DAY}[日일])?",
        rf"{WEEKDAY}{DAY}\.?[- /]?(?:de )?{NAME}[- ,/]*(?:de )?(?P<Y>\d{{4}}|(?<=[- /])\d\d)",
        rf"{WEEKDAY}{NAME}[- ]{DAY},?[- ]{YEAR}",
        rf"{YEAR}[- ]{NAME}[- ]{DAY}",
        rf"{RECENT}[-/](?P<M>\d\d)",
        rf"(?P<M>\d\d)[-/]{RECENT}",
        rf"{NAME}[- ]{RECENT}",
    )
]
CLOCK = re.compile(
    r"(?i)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\.?)?"
    r"(?P<zone> ?(?:Z|UTC|GMT)?(?:([-+])(\d\d?):?(\d\d)?)?(?: UTC)?)"
)
LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "pl", "ru", "tr", "id")


def is_time(cell: str) -> bool:
    """Say whether a cell is a time of day."""
    found = CLOCK.fullmatch(cell)
    return bool(found and not found["zone"]) and _clock(cell) is not None


def is_date(cell: str) -> bool:
    """Say whether a cell is a date, with its parts in any order."""
    found = re.search(r"\d", cell) and re.match(MOMENT, cell)
    if not found or _clock(found["clock"]) is None:
        return False
    return any(_day(found["day"], order) for order in ("DMY", "MDY", "YMD"))


def parse_times(text: pa.Array) -> pa.Array:
    """Read times of day as the time since midnight. Any other cell becomes null."""
    return _each(text, lambda cell: _clock(cell) if is_time(cell) else None, pa.duration("us"))


def parse_dates(
    name: str, text: pa.Array, options: Options, order: str | None
) -> tuple[pa.Array, str | None]:
    """Return the dates, in UTC if they have a time zone, and the order of their parts.

    `order` is that of an earlier file. Any cell that is no date becomes null.
    """
    if options.dayfirst is not None:
        order = "DMY" if options.dayfirst else "MDY"
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):  # Arrow reads ISO 8601
            text[:100].cast(pa.timestamp("us", zone))
            return text.cast(pa.timestamp("us", zone)).cast(pa.timestamp("us")), order
    parts = pc.extract_regex(text, MOMENT)
    days, clocks = pc.struct_field(parts, "day"), pc.struct_field(parts, "clock")
    distinct = pc.unique(days).drop_null().to_pylist()
    if unclear := [day for day in distinct if THREE_NUMBERS.fullmatch(day)]:
        order = _order(name, unclear, options, order)
    if short := next((day for day in distinct if _has_short_year(day) and is_date(day)), None):
        note(f"in {name!r}, a year of two digits, as in {short}, is between 1969 and 2068.")
    midnights = _each(days, partial(_day, order=order), pa.timestamp("us"))
    return pc.add(midnights, _each(clocks, _clock, pa.duration("us"))), order


def _order(name: str, days: list[str], options: Options, order: str | None) -> str | None:
    """Choose how to read dates such as 01/02/2024 or 24/01/05."""
    is_short = all(map(_has_short_year, days))
    if is_short and options.yearfirst:
        return "YMD"
    if order == "YMD" and (options.yearfirst is False or not is_short):
        order = None
    valid = [day for day in days if is_date(day)]
    readings = {way: [_day(day, way) for day in valid] for way in ("DMY", "MDY", "YMD")}
    spans = {
        way: max(found) - min(found) for way, found in readings.items() if valid and all(found)
    }
    if not valid or order in spans:
        return order
    start, as_text = f"In the column {name!r}, dates such as", options.with_text(name)
    year_first = spans.pop("YMD", None)
    # The year is usually last. It is in doubt if the dates are closer together with the year first.
    may_be_first = year_first is not None and all(year_first < span for span in spans.values())
    if may_be_first and options.yearfirst is None:
        raise ValueError(
            f"{start} {valid[0]} may have the year first. If they do, set `yearfirst=True`. If "
            f"not, set {'`yearfirst=False`' if spans else as_text}."
        )
    if not spans:
        examples = sorted({valid[readings[way].index(None)] for way in ("DMY", "MDY")})
        raise ValueError(
            f"{start} {' and '.join(examples)} do not all have the same order of day and month. "
            f"Correct them, or set {as_text}."
        )
    if order:
        raise ValueError(
            f"{start} {valid[readings[order].index(None)]} do not have the order {order}, which "
            f"`dayfirst` or the first file gave. Set {option(dayfirst='DMY' in spans)}."
        )
    if len(spans) == 1:
        return next(iter(spans))
    for day, one, other in zip(valid, readings["DMY"], readings["MDY"], strict=True):
        if one != other:
            raise ValueError(
                f"{start} {day} may have the day or the month first. Set `dayfirst=True` or "
                "`dayfirst=False`."
            )
    return None


def _has_short_year(day: str) -> bool:
    return not re.search(r"\d{4}", day)


def _day(text: str, order: str | None) -> Any:
    text = unicodedata.normalize("NFKC", text)
    if found := THREE_NUMBERS.fullmatch(text):
        parts = dict(zip(order or "DMY", filter(None, found.groups()), strict=True))
    elif found := next(filter(None, (form.fullmatch(text) for form in FORMS)), None):
        parts = found.groupdict()
    else:
        return None
    year = int(parts["Y"])
    if len(parts["Y"]) == 2:
        year += 1900 if year >= 69 else 2000
    month = int(parts["M"]) if parts["M"].isdecimal() else _months().get(parts["M"].casefold(), 0)
    with suppress(ValueError):
        return dt.datetime(year, month, int(parts.get("D") or 1)) if len(parts["Y"]) > 1 else None
    return None


def _clock(text: str | None) -> dt.timedelta | None:
    """Return the time since midnight, in UTC. A date with no time is at midnight."""
    found = CLOCK.fullmatch(unicodedata.normalize("NFKC", text or "0:00"))
    if not found or int(found[1]) > (12 if found[4] else 24):
        return None
    hours, minutes, seconds, half, _, sign, zone_hours, zone_minutes = found.groups("")
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    ahead = (60 * int(zone_hours or 0) + int(zone_minutes or 0)) * (-1 if sign == "-" else 1)
    second = float(seconds.replace(",", ".")[:9] or 0)
    return dt.timedelta(hours=hour, minutes=int(minutes) - ahead, seconds=second)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9, "mrz": 3} | {
        name.casefold().rstrip("."): number
        for language in reversed(LANGUAGES)
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }


def _each(text: pa.Array, read: Callable, kind: pa.DataType) -> pa.Array:
    """Call `read` once for each distinct cell."""
    coded = text.dictionary_encode()
    return pa.array(map(read, coded.dictionary.to_pylist()), kind).take(coded.indices)
