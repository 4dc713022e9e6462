"""CSV and its kin."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from typing import TextIO

from sqator.errors import InputError
from sqator.readers.header import Line, find_header, to_table, without_empty
from sqator.readers.options import Reading
from sqator.readers.table import Table

_SEPARATORS = ",\t;|，"
_STATED = re.compile(r'"?sep=([^"\r\n])', re.IGNORECASE)  # Excel's first line


def read(file: TextIO, head: str, reading: Reading) -> Table:
    csv.field_size_limit(2**31 - 1)
    stated = _STATED.match(head)
    # Reports are full of commas and semicolons, so the header decides and not their count.
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda s: _fit(head, s, reading))
    spaced = f'{separator} "' in head and f'{separator}"' not in head
    return to_table(_lines(file, separator, spaced), reading)


def _fit(head: str, separator: str, reading: Reading) -> tuple[int, int]:
    rows = csv.reader(StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    header = find_header(without_empty(("", cells) for cells in rows), reading)
    return header.known, len(header.names)


def _lines(file: TextIO, separator: str, spaced: bool) -> Iterator[Line]:
    # Strictly, or one unclosed quote would silently swallow the rows after it.
    reader = csv.reader(file, delimiter=separator, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        for cells in reader:
            yield f"line {line}", cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{file.name}, line {line}: a quotation mark is out of place. "
            "Quote each cell that holds one, and double it there."
        ) from None
