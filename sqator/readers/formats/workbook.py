"""Excel workbooks, old and new."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqator.errors import InputError
from sqator.readers.cells import as_text
from sqator.readers.header import to_table
from sqator.readers.options import Reading
from sqator.readers.table import Table
from sqator.readers.vocabulary import fold

Grid = list[list[str]]

_PADDING = re.compile(rb'formatCode="00+"')


def read(path: Path, reading: Reading) -> Iterator[Table]:
    grids = _grids(path, reading.sheet)
    if not grids:
        raise InputError(f"{path} has no such sheet. Give --sheet the name on its tab.")
    for name, grid in grids.items():
        prefix = f"{name} " if len(grids) > 1 else ""
        lines = ((f"{prefix}row {number}", cells) for number, cells in enumerate(grid, 1))
        yield to_table(lines, reading, name)


def _grids(path: Path, wanted: str | None) -> dict[str, Grid]:
    try:
        sheets = _sheets(path, wanted)
        grids = {
            sheet.name: [[*map(as_text, row)] for row in sheet.to_python(skip_empty_area=False)]
            for sheet in sheets
        }
        if _pads_numbers(path):
            _restore_zeros(path, grids)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in the library's Rust is no Exception
        raise InputError(
            f"{path} cannot be opened as a workbook. Remove any password, and save it as .xlsx."
        ) from None
    # A cell merged down several rows, such as an id beside its versions, belongs to each.
    for sheet, grid in zip(sheets, grids.values(), strict=False):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for row in grid[top + 1 : bottom + 1]:
                row[left : left + 1] = grid[top][left : left + 1]
    return grids


def _sheets(path: Path, wanted: str | None) -> list[Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Given a path, the library would trust its extension.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [x for x in book.sheets_metadata if x.typ == SheetTypeEnum.WorkSheet]
        if wanted:
            sheets = [x for x in sheets if fold(x.name) == fold(wanted)]
        else:
            sheets = [x for x in sheets if x.visible == SheetVisibleEnum.Visible]
        return [book.get_sheet_by_name(x.name, load_merged_cells=True) for x in sheets]


def _pads_numbers(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    styles = zipfile.Path(path, "xl/styles.xml")
    return styles.exists() and bool(_PADDING.search(styles.read_bytes()))


def _restore_zeros(path: Path, grids: dict[str, Grid]) -> None:
    """101 in the format 000000 is the id 000101. Only the slower library tells the format."""
    from openpyxl import load_workbook

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=True)
        for name, grid in grids.items():
            for texts, cells in zip(grid, book[name].iter_rows(min_row=1, min_col=1), strict=False):
                for at, (text, cell) in enumerate(zip(texts, cells, strict=False)):
                    if text.isdigit() and cell.data_type == "n":
                        padded = re.fullmatch("0+", cell.number_format or "")
                        texts[at] = text.zfill(len(padded[0])) if padded else text
