"""All steps but the last for a Parquet file, which knows its own names and types."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from course_utils.tables.reading.cells import Column
from course_utils.tables.reading.options import Options, check_size, note

BATCH_BYTES = 10**7


def read_parquet(path: Path, options: Options) -> list[tuple[str, Column]]:
    """Return each column with its name."""
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            check_size(file.metadata.num_rows * file.metadata.num_columns * 8)
            # Repeated text is stored once, so only reading shows how large it is.
            first = next(_batches(file, 256), None)
            row_bytes = first.nbytes // len(first) + 1 if first else 1
            batches, size = [], 0
            for batch in _batches(file, BATCH_BYTES // row_bytes + 1):
                check_size(size := size + batch.nbytes)
                batches.append(batch)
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


def _batches(file: Any, rows: int) -> Iterator[pa.RecordBatch]:
    for batch in file.iter_batches(batch_size=rows):
        yield pa.record_batch([*map(_plain, batch.columns)], batch.schema.names)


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
