"""RadEvalX (PhysioNet): generated chest reports, with radiologists' counts of their errors."""

import re
from collections.abc import Iterable

from sqator.readers.cells import as_text
from sqator.readers.table import Row, Table

_NAMES = {"id": "report_id", "junior": "m2tr-generation", "senior": "ground_truth"}
_COUNTS = [str(kind) for kind in range(1, 9)]
_COUNT = re.compile(r"([0-9]*)(?:(?<=[0-9])\.0+)?")  # blank is none; pandas writes 1 as 1.0


def is_radevalx(header: Iterable[str]) -> bool:
    return {*_NAMES.values(), *_COUNTS} <= set(map(str.lower, header))


def as_pairs(table: Table) -> Table:
    """The generated report stands for the draft, and is qualified if it has no errors."""
    return Table(map(_pair_row, table.rows), sheet=table.sheet)


def _pair_row(row: Row) -> Row:
    values = {name.lower(): value for name, value in row.values.items()}
    record = {key: values.get(name) for key, name in _NAMES.items()}
    errors = False
    for column in _COUNTS:
        count = _COUNT.fullmatch(as_text(values.get(column)).strip())
        if count is None:
            problem = f"column {column} must be a whole number of errors, or blank for none"
            return row._replace(values=record, problem=row.problem or problem)
        errors |= bool(count[1].strip("0"))
    return row._replace(values=record | {"qualified": not errors})
