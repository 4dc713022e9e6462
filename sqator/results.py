"""Save results as JSONL, CSV or a workbook."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from sqator.errors import InputError
from sqator.files import replacing
from sqator.records import Result, ScoredSpan
from sqator.sheets import Sheet, open_workbook

_PAIR_COLUMNS = ("id", "status", "qualified", "qa_score", "needs_review", "model", "reason")
_SPAN_COLUMNS = ("id", *ScoredSpan.__annotations__)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_results(results: Iterable[Result], path: Path) -> None:
    writer = {".jsonl": _json_lines, ".csv": _csv, ".xlsx": _workbook}.get(path.suffix.lower())
    if writer is None or path.is_dir():
        raise InputError(f"Cannot write {path}. Give --out a .jsonl, .csv or .xlsx file.")
    with replacing(path) as scratch:
        writer(results, scratch)


def _json_lines(results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(result, ensure_ascii=False) + "\n" for result in results)


def _csv(results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
        writer = csv.writer(file)
        writer.writerow([*_PAIR_COLUMNS, "spans"])
        for result in results:
            cells = [*_pair_cells(result), json.dumps(result["spans"], ensure_ascii=False)]
            writer.writerow(map(_never_a_formula, cells))


def _workbook(results: Iterable[Result], path: Path) -> None:
    with open_workbook(path) as book:
        pairs, spans = Sheet(book, "pairs", _PAIR_COLUMNS), Sheet(book, "spans", _SPAN_COLUMNS)
        for result in results:
            pairs.add(_pair_cells(result))
            for span in result["spans"]:
                spans.add([result["id"], *span.values()])


def _pair_cells(result: Result) -> Iterator[object]:
    """For a scored pair, the reason is that of each error."""
    errors = (span["reason"] for span in result["spans"] if span["level"] in ("minor", "major"))
    values = {"reason": "; ".join(dict.fromkeys(filter(None, errors)))} | dict(result)
    return (values[column] for column in _PAIR_COLUMNS)


def _never_a_formula(cell: object) -> object:
    if isinstance(cell, bool):
        return int(cell)
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
