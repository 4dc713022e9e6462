"""Read the decisions that the page saves, and lay them over the model's results."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sqator.errors import InputError
from sqator.readers.record import is_correction, to_pair
from sqator.records import LEVELS, Edit, Pair, Skipped, Span
from sqator.review.entries import ERRORS, Decision, Entry, Mark
from sqator.text.labels import edit_of


class Correction(NamedTuple):
    pair: Pair  # without labels, which would be taken for the site's grade
    qualified: bool
    edits: tuple[Edit, ...]  # the labels of every span, as the reviewer left them
    decisions: tuple[Edit, ...]  # those that the reviewer gave


def read_corrections(paths: Sequence[Path]) -> list[Correction]:
    """Of two decisions on one case, the later stands."""
    return list({found.pair.key: found for path in paths for found in _read(path)}.values())


def apply(
    corrections: Iterable[Correction], entries: Sequence[Entry]
) -> tuple[list[Entry], list[Skipped]]:
    """The entries with their decisions, and the corrections that match none of them."""
    known = {correction.pair.key: correction for correction in corrections}
    keys, ids = {entry.pair.key for entry in entries}, {entry.id for entry in entries}
    decided = [
        replace(entry, decision=_decision(found, entry))
        if (found := known.get(entry.pair.key))
        else entry
        for entry in entries
    ]
    unmatched = [key[0] for key in known if key not in keys]
    return decided, [Skipped(name, "changed" if name in ids else "absent") for name in unmatched]


def _read(path: Path) -> Iterator[Correction]:
    for number, text in enumerate(path.read_bytes().splitlines(), 1):
        if text.strip():
            yield _correction(text, path, f"line {number}")


def _correction(text: bytes, path: Path, where: str) -> Correction:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if isinstance(record, dict) and is_correction(record, str(path)):
        pair = to_pair(record, where, labelled=True)
        own = to_pair(record | {"edits": record.get("decisions")}, where, labelled=True)
        if isinstance(pair, Pair) and isinstance(own, Pair):
            bare = replace(pair, qualified=None, edits=None)
            return Correction(bare, bool(pair.qualified), pair.edits or (), own.edits or ())
    raise InputError(
        f"{path}, {where} is not a correction. Give the file as the review page saved it."
    )


def _decision(correction: Correction, entry: Entry) -> Decision:
    """The file stands even where another model now finds other spans or other errors."""
    marks = {}
    for i, (scored, proposed) in enumerate(zip(entry.result["spans"], entry.proposed, strict=True)):
        span = Span.of(scored)
        if own := edit_of(span, correction.decisions):
            marks[i] = _mark(own)
        elif (edit := edit_of(span, correction.edits)) and edit.level:
            if _mark(edit) != proposed:
                marks[i] = _mark(edit)
        elif proposed.level in ERRORS and (correction.edits or correction.qualified):
            marks[i] = Mark("harmless")
    in_error = any(mark.level in ERRORS for mark in marks.values())
    in_error |= any(edit.level for edit in correction.edits)
    return Decision(in_error or not correction.qualified, marks)


def _mark(edit: Edit) -> Mark:
    return Mark(LEVELS[edit.level], edit.category)
