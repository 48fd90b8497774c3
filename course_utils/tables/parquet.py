"""All steps but the last for a Parquet file, which knows its own names and types."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.cells import Column
from course_utils.tables.options import MAX_BYTES, Options, check_size, note


def read_parquet(path: Path, options: Options) -> list[tuple[str, Column]]:
    """Return each column with its name."""
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            check_size(file.metadata.num_rows * file.metadata.num_columns * 8)
            batches, size = [], 0
            # Repeated text is stored once, so only reading shows how large it is.
            for batch in file.iter_batches(batch_size=_safe_rows(file.metadata)):
                batches.append(pa.record_batch([*map(_plain, batch.columns)], batch.schema.names))
                check_size(size := size + batches[-1].nbytes)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"The file cannot be opened as Parquet: {error}") from None
    count = sum(map(len, batches)) - (options.footer or 0)
    if count <= 0:
        raise ValueError("The file has column names, but no rows.")
    table = pa.Table.from_batches(batches)[:count]
    return [
        (name, _column(name, values.combine_chunks()))
        for name, values in zip(table.column_names, table.columns, strict=True)
        if not name.startswith("__index_level_")  # the row numbers of pandas
    ]


def _safe_rows(metadata: Any) -> int:
    """Return how many rows to read at once. No cell is larger than its column in a row group."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = (group.column(place) for group in groups for place in range(group.num_columns))
    sizes = [c.total_uncompressed_size for c in chunks if c.physical_type == "BYTE_ARRAY"]
    return max(256, MAX_BYTES // 20 // max([1000, *sizes]))


def _plain(values: pa.Array) -> pa.Array:
    is_text = pa.types.is_large_string(values.type) or pa.types.is_string_view(values.type)
    return values.cast(pa.string()) if is_text or pa.types.is_dictionary(values.type) else values


def _column(name: str, values: pa.Array) -> Column:
    kind = values.type
    is_decimal = pa.types.is_decimal(kind)
    # pandas gives these as floats, which round whole numbers of more than 15 digits.
    is_rounded = kind.scale == 0 if is_decimal else pa.types.is_integer(kind) and values.null_count
    if is_rounded and any(abs(end or 0) >= 2**53 for end in pc.min_max(values).as_py().values()):
        note(f"read {name!r} as text, because its numbers are too long for a float.")
        return Column(values.cast(pa.string()))
    if pa.types.is_string(kind):
        if not values.equals(pc.utf8_trim_whitespace(values)):
            note(f"removed the spaces around the text in {name!r}.")
        return Column(values)
    if is_decimal:
        values = values.cast(pa.float64())
    if pa.types.is_time(kind):
        values = values.cast(pa.time64("us"), safe=False).view(pa.duration("us"))
    return Column(pa.nulls(len(values), pa.string()), values)
