"""Read numbers as people write them: 1234.5, 1.234,5, $1,234.50, (2.25), 12% or 5 kg."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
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
PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
VERSION = r"^\d+\.(0|[1-9]\d*)$"
TYPOGRAPHIC = {"\u2212": "-", "\u2019": "'"}


def is_number(cell: str, any_unit: bool = False) -> bool:
    """Say whether a cell looks like a number. With `any_unit`, a word such as kg may follow."""
    return bool(LOOSE.fullmatch(_plain(cell)) or (any_unit and WITH_WORD.fullmatch(_plain(cell))))


def are_plain(cells: Sequence[str]) -> bool:
    """Say whether all cells are like 12 or -0.5. Most are, which spares the slower searches."""
    return all(map(PLAIN.fullmatch, cells))


def is_word(unit: str) -> bool:
    """Say whether a unit is a word, such as kg, and not a symbol, such as $ or %."""
    return bool(unit) and not re.fullmatch(SYMBOL, unit)


def likely_marks(sample: Sequence[str]) -> str:
    """Return the decimal marks that fit the most cells."""
    if are_plain(sample):  # these all fit the point
        return ".," if all(re.match(EXACT[","], cell) for cell in sample) else "."
    fits = {mark: sum(bool(re.match(EXACT[mark], cell)) for cell in sample) for mark in ".,"}
    return "".join(mark for mark in fits if fits[mark] == max(fits.values()))


def find_unit(sample: Sequence[str]) -> str:
    """Return the commonest unit in some cells, or "" if they have none."""
    if are_plain(sample):
        return ""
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
    if is_word(unit) and holds(text, unit):  # 950 is not 950k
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
    largest = sizes(values).max(initial=0)
    has_leading_zero = pc.and_(pc.greater_equal(text, "00"), pc.less(text, "0:"))
    return bool(
        pc.any(has_leading_zero).as_py()
        or (largest >= 2**53 and _all_match(text.filter(values.is_valid()), r"^-?\d+$"))
        or (largest >= 10**8 and any_match(text, r"^\+[\d ]{9,}$"))
    )


def are_versions(text: pa.Array, sample: Sequence[str]) -> bool:
    """Say whether the cells count like versions, where 3.1 and 3.10 are different."""
    if not (all(re.match(VERSION, cell) for cell in sample) and _all_match(text, VERSION)):
        return False
    tens = text.filter(pc.match_substring_regex(text, r"\.[12]0+$"))
    return bool(pc.any(pc.is_in(pc.utf8_slice_codeunits(tens, 0, -1), text)).as_py())


def sizes(values: pa.Array) -> np.ndarray:
    """Return the absolute values of the numbers that are not missing."""
    floats = values.to_numpy(zero_copy_only=False).astype(float)
    return np.abs(floats[~np.isnan(floats)])


def holds(text: pa.Array, part: str) -> bool:
    """Say whether any cell contains `part`."""
    return bool(pc.any(pc.match_substring(text, part)).as_py())


def any_match(text: pa.Array, pattern: str) -> bool:
    """Say whether any cell matches a regular expression."""
    return bool(pc.any(pc.match_substring_regex(text, pattern)).as_py())


def _all_match(text: pa.Array, pattern: str) -> bool:
    return pc.all(pc.match_substring_regex(text, pattern), min_count=0).as_py()


def _cast(text: pa.Array) -> pa.Array:
    start = text[:20]  # each cell that fails is slow, so try a few first
    start.cast(pa.float64())
    values = text.cast(pa.float64())
    with suppress(pa.ArrowInvalid):
        start.cast(pa.int64())
        return text.cast(pa.int64())
    return values


def _plain(cell: str) -> str:
    if cell.isascii():
        return cell
    return unicodedata.normalize("NFKC", cell).translate(str.maketrans(TYPOGRAPHIC))
