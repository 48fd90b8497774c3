"""Steps 1 and 2 for a workbook: calamine gives its cells, each with its own type."""

import datetime as dt
import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pyarrow as pa

from course_utils.tables.reading.cells import Column, Grid, spell
from course_utils.tables.reading.options import Options, check_size, note, option

TYPES = {
    **dict.fromkeys([int, float], pa.float64()),
    **dict.fromkeys([dt.date, dt.datetime], pa.timestamp("us")),
    **dict.fromkeys([dt.time, dt.timedelta], pa.duration("us")),
    bool: pa.bool_(),
}
# Cells, as the XML of an xlsx file writes them.
FILLED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</c>)')
SHARED_TEXT = re.compile(rb'<c [^>]*t="s"[^>]*><v>(\d+)</v></c>')
ONLY_SPACES = re.compile(rb"<c [^>]*><is><t[^>]*>\s*</t></is></c>")
NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def read_sheet(path: Path, options: Options) -> Grid:
    """Return the cells of the chosen sheet, or of the only sheet that has any."""
    from python_calamine import CalamineError, CalamineWorkbook

    shows_merges = path.suffix.lower() != ".ods"
    try:
        book = CalamineWorkbook.from_filelike(_checked(path, options.sheet))
        if options.sheet not in (None, *book.sheet_names):
            raise ValueError(f"There is no sheet {options.sheet!r}, only {book.sheet_names}.")
        names = [options.sheet] if options.sheet else book.sheet_names
        sheets = [book.get_sheet_by_name(name, load_merged_cells=shows_merges) for name in names]
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, LookupError) as error:
        raise ValueError(
            f"The file cannot be opened as a workbook: {error}. If it is a zip archive, unpack it."
        ) from None
    sheets = [sheet for sheet in sheets if sheet.height]
    if len(sheets) > 1:
        raise ValueError(
            f"The sheets with cells are {[sheet.name for sheet in sheets]}. Choose one, as in "
            f"{option(sheet=sheets[0].name)}."
        )
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    skip = options.skip or 0
    if not rows[skip:]:
        raise ValueError("The file holds no table.")
    if shows_merges:
        _fill_down(rows, sheets[0].merged_cell_ranges)
    else:
        note("merged cells of an ods file are not filled. If it has any, save it as xlsx.")
    stored = list(zip(*rows[skip:], strict=True))
    return Grid([pa.array(map(spell, c), pa.string()) for c in stored], skip, stored=stored)


def keep_types(values: Sequence[object]) -> Column:
    """Store the cells that have the commonest type in a column. Any others count as text."""
    kinds = [TYPES.get(type(value)) for value in values]
    counts = Counter(kind for kind in kinds if kind is not None)
    if not counts:
        return Column(pa.array(map(spell, values), pa.string()))
    kind = counts.most_common(1)[0][0]
    pairs = list(zip(values, kinds, strict=True))
    text = pa.array([None if own is kind else spell(value) for value, own in pairs], pa.string())
    plain = [_plain(value) if own is kind else None for value, own in pairs]
    stored = pa.array(plain, kind)
    if kind == pa.float64() and all(x is None or (x % 1 == 0 and abs(x) < 2**53) for x in plain):
        stored = stored.cast(pa.int64())
    return Column(text, stored)


def _plain(value: object) -> Any:
    if isinstance(value, dt.time):
        return dt.datetime.combine(dt.date.min, value) - dt.datetime.min
    return dt.datetime.combine(value, dt.time()) if type(value) is dt.date else value


def _fill_down(rows: list[list], merged: list) -> None:
    """Repeat the value of a merged cell in each row that it covers."""
    tall = [(top, bottom, left) for (top, left), (bottom, _) in merged if bottom > top]
    for top, bottom, left in tall:
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else []:
            row[left] = rows[top][left]
    if tall:
        note("repeated the value of each merged cell in all of its rows.")


def _checked(path: Path, sheet: str | None) -> io.BytesIO:
    """Look into an xlsx file for what calamine does not report, or would need gigabytes for."""
    if not zipfile.is_zipfile(path):
        return io.BytesIO(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        parts = {name: archive.read(name) for name in archive.namelist()}
    if "xl/workbook.xml" in parts:
        shared = ElementTree.fromstring(parts.get("xl/sharedStrings.xml", b"<none/>"))
        texts = ["".join(item.itertext()) for item in shared]
        links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
        targets = {link.get("Id"): link.attrib["Target"] for link in links}
        for entry in ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet"):
            link = next(value for key, value in entry.items() if key.endswith("}id"))
            part = "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
            if sheet in (None, entry.get("name")) and part in parts:
                parts[part] = _checked_sheet(entry.attrib["name"], parts[part], texts)
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    copy.seek(0)
    return copy


def _checked_sheet(name: str, xml: bytes, texts: list[str]) -> bytes:
    if formula := NO_RESULT.search(xml):
        raise ValueError(
            f"The formula in cell {formula[1].decode()} of the sheet {name!r} has no stored value. "
            "Open the file in a spreadsheet program and save it, which calculates the values."
        )
    check_size(sum(len(texts[int(cell[1])]) for cell in SHARED_TEXT.finditer(xml)))
    # calamine reserves memory for every cell up to the last one, even if that holds only a space.
    xml = SHARED_TEXT.sub(lambda cell: cell[0] if texts[int(cell[1])].strip() else b"", xml)
    xml = ONLY_SPACES.sub(b"", xml)
    last_rows, count = {}, 0
    for cell in FILLED.finditer(xml):
        last_rows[cell[1].decode()], count = int(cell[2]), count + 1
    letters = max(last_rows, key=lambda column: (len(column), column), default="A")
    width = sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters[::-1]))
    height = max(last_rows.values(), default=0)
    if width * height > max(10**6, 100 * count):
        raise ValueError(
            f"The sheet {name!r} is almost empty, but has cells as far as column {letters} and row "
            f"{height}. Delete the cells that are far from the table."
        )
    check_size(width * height * 32)  # calamine's bytes for one cell
    return xml
