"""Read a file as numbered rows of named values."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from sqator.errors import InputError
from sqator.readers.radevalx import is_radevalx, to_record
from sqator.readers.text import open_text


class Row(NamedTuple):
    line: int
    values: dict[str, Any]
    problem: str | None = None


def read_rows(path: Path) -> Iterator[Row]:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path} is not a kind of file that Sqator reads. Give .jsonl or .csv.")
    with open_text(path) as file:
        yield from reader(file)


def _json_lines(file: TextIO) -> Iterator[Row]:
    for line, text in enumerate(file, 1):
        if text.strip():
            try:
                values = json.loads(text)
            except (ValueError, RecursionError):
                values = None
            if isinstance(values, dict):
                yield Row(line, values)
            else:
                yield Row(line, {}, "it is not a JSON object")


def _comma_separated(file: TextIO) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    # Strictly, or one unclosed quote would silently swallow the rows after it.
    reader = csv.reader(file, strict=True)
    header: list[str] = []
    line = 1
    try:
        for cells in reader:
            if not any(cell.strip() for cell in cells):
                pass
            elif not header:
                header = _header(cells, file.name)
            else:
                yield _row(line, header, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{file.name}, line {line}: a quotation mark is out of place. "
            "Quote each cell that holds one, and double it there."
        ) from None


def _row(line: int, header: list[str], cells: list[str]) -> Row:
    values = dict(zip(header, cells, strict=False))
    if len(cells) != len(header):
        return Row(line, values, f"it has {len(cells)} cells, the header {len(header)}")
    try:
        return Row(line, to_record(values) if is_radevalx(header) else values)
    except InputError as error:
        return Row(line, {"id": values["report_id"]}, str(error))


def _header(cells: list[str], name: str) -> list[str]:
    header = [cell.strip().lower() for cell in cells]
    if (header.count("junior"), header.count("senior")) != (1, 1) and not is_radevalx(header):
        raise InputError(
            f"{name} needs one column named junior and one named senior, "
            "in its first row and separated by commas."
        )
    return header


_READERS = {".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _comma_separated}
