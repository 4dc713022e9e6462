"""Read a row through its table's layout."""

from typing import Any

from sqator.readers.cells import as_id, as_text
from sqator.readers.dates import day, possible_orders
from sqator.readers.labels import Grades, read_label
from sqator.readers.layout import Layout
from sqator.readers.options import DateOrder, Reading
from sqator.readers.table import Row, Table
from sqator.readers.vocabulary import fold, stage


class Fields:
    def __init__(self, table: Table, layout: Layout, reading: Reading) -> None:
        self.layout = layout
        self._grades = Grades(reading.qualified_grades) if reading.qualified_grades else None
        stated = {"draft": reading.draft_status, "final": reading.final_status}
        stated["later"] = reading.amended_status
        self._stages: dict[str, str | None] = {
            fold(value): name for name, values in stated.items() for value in values
        }
        dated = (layout.fields[role] for role in ("date", "time") if role in layout.fields)
        fitting = possible_orders(text for column in dated for text in table.texts(column))
        self.order: DateOrder | None = reading.date_order
        if fitting and len(fitting) == 1:
            self.order = self.order or fitting[0]
        self.dates_unclear = self.order is None and fitting is not None

    def record(self, row: Row) -> dict[str, Any]:
        """Under the keys of Sqator's own records, without the reports."""
        record = {role: row.values.get(column) for role, column in self.layout.fields.items()}
        if not self.layout.verbatim and not isinstance(record.get("id"), int):
            record["id"] = as_id(record.get("id"))
        record["date"] = day(as_text(record.get("date") or record.get("time")), self.order)
        record["qualified"] = read_label(record.pop("label", None), self.layout.yes)
        if record["qualified"] is None and self._grades:
            record["qualified"] = self._grades.qualify(record.get("grade"))
        return record | {key: row.values.get(key) for key in ("edits", "source_id")}

    def parts(self, row: Row, role: str) -> list[object]:
        return [row.values.get(column) for column in self.layout.texts.get(role, ())]

    def stage(self, status: object) -> str | None:
        text = as_text(status)
        if (key := fold(text)) not in self._stages:
            self._stages[key] = stage(text)
        return self._stages[key]
