"""Rows of named values: what every format becomes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from sqator.readers.cells import as_text

_SAMPLE = 500  # rows by which columns are judged


class Row(NamedTuple):
    where: str  # such as "line 3"
    values: dict[str, Any]
    problem: str | None = None  # why it cannot be used
    aside: bool = False  # it is no case at all: a total, say


class Table:
    """Only the first rows are held in memory, so `rows` can be read once."""

    def __init__(
        self,
        rows: Iterable[Row],
        columns: Sequence[str] | None = None,
        sheet: str = "",
        standard: str = "",
    ) -> None:
        """Records, unlike the rows under a header, name their own columns."""
        rest = iter(rows)
        self.sample = list(islice(rest, _SAMPLE))
        self.rows: Iterator[Row] = chain(self.sample, rest)
        self.has_records = columns is None
        keys = dict.fromkeys(key for row in self.sample for key in row.values)
        self.columns = list(keys if columns is None else columns)
        self.sheet = sheet
        self.standard = standard  # of HL7 and FHIR, whose rows have the keys of a version

    def texts(self, column: str) -> list[str]:
        """The filled cells of a column's first rows."""
        cells = (row.values.get(column) for row in self.sample if not row.problem)
        return [text for cell in cells if (text := as_text(cell).strip())]
