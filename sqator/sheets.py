"""Write workbooks in which text stays text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqator.errors import InputError


@contextmanager
def open_workbook(path: Path) -> Iterator[Any]:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(path, options | {"tmpdir": path.parent}) as book:
        yield book


class Sheet:
    def __init__(self, book: Any, name: str, columns: Iterable[str]) -> None:
        self._sheet = book.add_worksheet(name)
        self._sheet.freeze_panes(1, 0)
        self._rows = 0
        self.add(columns)

    def add(self, cells: Iterable[object]) -> None:
        for column, cell in enumerate(cells):
            # `write` would take text such as {=A1} for a formula, whatever the options say.
            text = isinstance(cell, str | list) or type(cell) is int
            write = self._sheet.write_string if text else self._sheet.write
            if write(self._rows, column, str(cell) if text else cell):
                raise InputError(
                    "The results do not fit a workbook (1,048,576 rows, 32,767 characters "
                    "a cell). Give --out a .jsonl file."
                )
        self._rows += 1
