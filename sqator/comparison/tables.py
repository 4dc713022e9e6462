"""Tables of figures, as CSV and as Markdown."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sqator.evaluation.metrics import Figure


class Tested(NamedTuple):
    """A figure beside its baselines. `p` is the largest of the t-tests against them."""

    figure: Figure
    p: float | None
    starred: bool


Cell = str | int | Figure | Tested
Row = dict[str, Cell]


class Table(NamedTuple):
    name: str  # of its CSV file
    title: str
    caption: str
    rows: list[Row]


def write_csv(table: Table, folder: Path) -> None:
    """A figure takes a column for its value and one for each end of its interval."""
    rows = [{k: v for item in row.items() for k, v in _plain(*item).items()} for row in table.rows]
    with (folder / f"{table.name}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _columns(rows))
        writer.writeheader()
        writer.writerows(rows)


def markdown(table: Table) -> str:
    columns = _columns(table.rows)
    lines = [[column.replace("_", " ") for column in columns], ["---"] * len(columns)]
    lines += [[_shown(row.get(column, "")) for column in columns] for row in table.rows]
    body = "\n".join(f"| {' | '.join(cells)} |" for cells in lines) if table.rows else ""
    return f"## {table.title}\n\n{table.caption}\n\n{body}".strip()


def _columns(rows: Sequence[Iterable[str]]) -> list[str]:
    """In the order of the fullest row, with any note last."""
    names = dict.fromkeys(name for row in sorted(map(list, rows), key=len)[::-1] for name in row)
    return sorted(names, key=lambda name: name == "note")


def _plain(name: str, cell: Cell) -> dict[str, str | float | None]:
    if isinstance(cell, Tested):
        return _plain(name, cell.figure) | {f"{name}_p": cell.p, f"{name}_star": int(cell.starred)}
    if isinstance(cell, Figure):
        return {name: cell.value, f"{name}_low": cell.low, f"{name}_high": cell.high}
    return {name: cell}


def _shown(cell: Cell) -> str:
    if isinstance(cell, Tested):
        return _shown(cell.figure) + r"\*" * cell.starred
    if not isinstance(cell, Figure):
        return f"{cell:,}" if isinstance(cell, int) else cell.replace("|", r"\|")
    if cell.value is None:
        return "n/a"
    interval = "" if cell.low is None else f" ({cell.low:.2f} to {cell.high:.2f})"
    return f"{cell.value:.3f}{interval}"
