"""Parquet, a batch at a time."""

from collections.abc import Iterator
from pathlib import Path

from sqator.errors import InputError
from sqator.readers.table import Row, Table


def read(path: Path) -> Table:
    return Table(_rows(path))


def _rows(path: Path) -> Iterator[Row]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            records = (r for batch in file.iter_batches(1024) for r in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield Row(f"row {number}", record)
    except (ArrowException, OSError, ValueError, OverflowError):
        raise InputError(f"{path} is not a whole Parquet file. Export it again.") from None
