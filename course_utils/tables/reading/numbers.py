"""Read numbers as people write them: 1234.5, 1.234,5, $1,234.50, (2.25), 12% or 5 kg."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

SYMBOL = r"(?:[A-Z]{0,2}[$¢-¥฿\u20a0-\u20c0]|%)"
WITH_WORD = re.compile(r"[-+]?[\d.,' ]*\d ?((?:°|[^\W\d_])[^\d\s]{0,9}(?:(?<=m)[23])?)")
DIGITS = r"(?:\d+(?:[.,' ]\d{3}|,\d\d(?=,))*(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
LOOSE = re.compile(
    rf"[-+(]?(?:{SYMBOL} ?)?[-+(]?{DIGITS}\)?(?: ?{SYMBOL})?[-)]?|[-+]?(?i:inf|infinity)"
)
# Thousands are in groups of three digits or, in India, of two and a last group of three.
EXACT = {
    mark: rf"^[-+]?((\d+|[1-9]\d?\d?([{group} ']\d\d\d)+|[1-9]\d?([{group}]\d\d)+[{group}]\d\d\d)"
    rf"([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$|^[-+]?(?i:inf|infinity)$"
    for mark, group in (".,", ",.")
}
TYPOGRAPHIC = {"\u2212": "-", "\u2019": "'"}


def is_number(cell: str, any_unit: bool = False) -> bool:
    """Say whether a cell looks like a number. With `any_unit`, a word such as kg may follow."""
    return bool(LOOSE.fullmatch(_plain(cell)) or (any_unit and WITH_WORD.fullmatch(_plain(cell))))


def likely_marks(sample: Sequence[str]) -> str:
    """Return the decimal marks that fit the most cells."""
    fits = {mark: sum(map(bool, map(re.compile(EXACT[mark]).match, sample))) for mark in ".,"}
    return "".join(mark for mark in fits if fits[mark] == max(fits.values()))


def find_unit(sample: Sequence[str]) -> str:
    """Return the commonest unit in some cells, or "" if they have none."""
    cells = [_plain(cell) for cell in sample if cell]
    if symbols := re.findall(SYMBOL, "\n".join(cells)):
        return Counter(symbols).most_common(1)[0][0]
    words = Counter(found[1] for cell in cells if (found := WITH_WORD.fullmatch(cell)))
    return next((word for word, count in words.items() if 2 * count > len(cells)), "")


def parse(text: pa.Array, mark: str, unit: str = "") -> pa.Array:
    """Read numbers that have `mark` before their decimals. Any other cell becomes null."""
    if not unit and (mark == "." or not holds(text, ".")):
        with suppress(pa.ArrowInvalid):  # most columns need no cleaning
            return _cast(text if mark == "." else pc.replace_substring(text, ",", "."))
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # This gives plain digits and spaces. It would also turn 10² into 102.
        text = pc.if_else(pc.match_substring_regex(text, r"(^|\d)\p{No}"), None, text)
        text = pc.utf8_normalize(text, "NFKC")
        for typographic, plain in TYPOGRAPHIC.items():
            text = pc.replace_substring(text, typographic, plain)
    if unit == "%":  # without the sign, 5 could be 5% or 500%
        text = pc.if_else(
            pc.match_substring_regex(text, "^[^a-zA-Z]*%[-)0-9.,]*$|^[0.,]+$"), text, None
        )
    if unit and not re.fullmatch(SYMBOL, unit) and holds(text, unit):  # 950 is not 950k
        has_unit = pc.or_(pc.ends_with(text, unit), pc.match_substring_regex(text, "^[0.,]+$"))
        text = pc.if_else(has_unit, text, None)
    if unit:
        text = pc.utf8_trim_whitespace(pc.replace_substring(text, unit, "", max_replacements=1))
    if holds(text, "(") or pc.any(pc.ends_with(text, "-")).as_py():  # negative, in accounts
        text = pc.replace_substring_regex(text, r"^\( ?(.+?) ?\)$|^(.+?) ?-$", r"-\1\2")
    text = pc.if_else(pc.match_substring_regex(text, EXACT[mark]), text, None)
    for character in ".,' ".replace(mark, ""):
        text = pc.replace_substring(text, character, "")
    text = pc.replace_substring(text, ",", ".")
    # An exponent is exact, where dividing by 100 would round.
    return _cast(pc.binary_join_element_wise(text, "e-2", "") if unit == "%" else text)


def are_codes(text: pa.Array, values: pa.Array) -> bool:
    """Say whether `values`, read from `text`, would lose part of a code."""
    largest = pc.max(pc.abs(values)).as_py() or 0
    has_leading_zero = pc.and_(pc.greater_equal(text, "00"), pc.less(text, "0:"))
    return bool(
        pc.any(has_leading_zero).as_py()
        or (largest >= 2**53 and _all(text.filter(values.is_valid()), r"^-?\d+$"))
        or (largest >= 10**8 and pc.any(pc.match_substring_regex(text, r"^\+[\d ]{9,}$")).as_py())
    )


def are_versions(text: pa.Array) -> bool:
    """Say whether the cells count like versions, where 3.1 and 3.10 are different."""
    if not _all(text, r"^\d+\.(0|[1-9]\d*)$"):
        return False
    tens = text.filter(pc.match_substring_regex(text, r"\.[12]0+$"))
    return bool(pc.any(pc.is_in(pc.utf8_slice_codeunits(tens, 0, -1), text)).as_py())


def holds(text: pa.Array, part: str) -> bool:
    """Say whether any cell contains `part`."""
    return any(pc.any(pc.match_substring(cells, part)).as_py() for cells in (text[:100], text))


def _all(text: pa.Array, pattern: str) -> bool:
    parts = (text[:100], text)  # the first cells usually decide
    return all(pc.all(pc.match_substring_regex(p, pattern), min_count=0).as_py() for p in parts)


def _cast(text: pa.Array) -> pa.Array:
    # A cast that fails is slow, so the first cells go first.
    text[:100].cast(pa.float64())
    values = text.cast(pa.float64())
    with suppress(pa.ArrowInvalid):
        text[:100].cast(pa.int64())
        return text.cast(pa.int64())
    return values


def _plain(cell: str) -> str:
    if cell.isascii():
        return cell
    return unicodedata.normalize("NFKC", cell).translate(str.maketrans(TYPOGRAPHIC))
