"""The record of how a table was read. It is plain JSON, so it can be saved beside a model."""

from typing import TypeAlias, TypedDict


class ColumnSchema(TypedDict):
    """How a column was read. None means that the file did not show it."""

    type: str  # "number", "date", "time", "boolean" or "text"
    decimal: str | None
    date_order: str | None  # "DMY", "MDY" or "YMD"
    unit: str | None  # "" for plain numbers that are too large to be percentages
    missing: list[str] | None  # None for the default list


Schema: TypeAlias = dict[str, ColumnSchema]


def text_schema(missing: list[str] | None = None) -> ColumnSchema:
    """Return the record of a column of text."""
    return {"type": "text", "decimal": None, "date_order": None, "unit": None, "missing": missing}
