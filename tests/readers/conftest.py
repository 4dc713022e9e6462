import csv
from pathlib import Path

import pytest

from sqator.readers.options import Reading
from sqator.readers.source import Source


@pytest.fixture(scope="session")
def exports():
    return Path(__file__).parent / "exports"


@pytest.fixture(scope="session")
def read():
    """The source, with its rows as `rows`."""

    def call(*paths, labelled=False, **options):
        source = Source(paths, labelled, Reading(**options))
        source.rows = list(source)
        return source

    return call


@pytest.fixture
def table(tmp_path):
    """Write rows, given as lists or as text with | between the cells."""

    def write(*rows, name="export.csv", encoding="utf-8", separator=","):
        with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
            cells = (row.split("|") if isinstance(row, str) else row for row in rows)
            csv.writer(file, delimiter=separator).writerows(cells)
        return tmp_path / name

    return write
