"""Read the decisions that the page saves, and lay them over the model's results."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from sqator.errors import InputError
from sqator.records import (
    HARMLESS,
    LEVELS,
    SIGNIFICANT,
    Case,
    Edit,
    Pair,
    ScoredSpan,
    Skipped,
    Span,
)
from sqator.review.entries import ERRORS, Decision, Entry, Mark
from sqator.text.labels import edit_of

VERSION = 1
_MARKER = "sqator_corrections"


class _Line(BaseModel):
    version: Annotated[int, Field(alias=_MARKER)]
    id: str | int
    junior: str
    senior: str
    qualified: bool
    edits: tuple[Edit, ...] = ()
    decisions: tuple[Edit, ...] = ()
    site: str | None = None
    case: Case = Case()


class Correction(NamedTuple):
    pair: Pair  # without labels, which would be taken for the site's grade
    qualified: bool
    edits: tuple[Edit, ...]  # the labels of every span, as the reviewer left them
    decisions: tuple[Edit, ...]  # those that the reviewer gave


def is_corrections(path: Path) -> bool:
    with path.open("rb") as file:
        first = file.readline(2**22)
    return f'"{_MARKER}"'.encode() in first


def read_corrections(paths: Sequence[Path]) -> list[Correction]:
    """Of two decisions on one case, the later stands."""
    return list({_key(found.pair): found for path in paths for found in _read(path)}.values())


def apply(
    corrections: Iterable[Correction], entries: Sequence[Entry]
) -> tuple[list[Entry], list[Skipped]]:
    """The entries with their decisions, and the corrections that match none of them."""
    known = {_key(correction.pair): correction for correction in corrections}
    keys, ids = {_key(entry.pair) for entry in entries}, {entry.id for entry in entries}
    decided = [
        replace(entry, decision=_decision(found, entry))
        if (found := known.get(_key(entry.pair)))
        else entry
        for entry in entries
    ]
    unmatched = [key[0] for key in known if key not in keys]
    return decided, [Skipped(name, "changed" if name in ids else "absent") for name in unmatched]


def _key(pair: Pair) -> tuple[str, str, str]:
    return str(pair.id), pair.junior, pair.senior


def _read(path: Path) -> Iterator[Correction]:
    for number, text in enumerate(path.read_bytes().splitlines(), 1):
        if not text.strip():
            continue
        try:
            values = json.loads(text)
            newer = values[_MARKER] > VERSION
            correction = None if newer else _correction(_Line.model_validate(values))
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(
                f"{path}, line {number} is not a correction. "
                "Give the file as the review page saved it."
            ) from None
        if correction is None:
            raise InputError(f"{path} was saved by a later release. Upgrade Sqator.")
        yield correction


def _correction(line: _Line) -> Correction:
    pair = Pair(line.id, line.junior, line.senior, site=line.site, case=line.case)
    for edit in line.edits + line.decisions:
        fitting = (None, *(SIGNIFICANT if edit.level else HARMLESS))
        if edit.level not in range(len(LEVELS)) or edit.category not in fitting:
            raise ValueError
    return Correction(pair, line.qualified, line.edits, line.decisions)


def _decision(correction: Correction, entry: Entry) -> Decision:
    """The file stands even where another model now finds other spans or other errors."""
    marks = {}
    for i, (scored, proposed) in enumerate(zip(entry.result["spans"], entry.proposed, strict=True)):
        span = _span(scored)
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


def _span(scored: ScoredSpan) -> Span:
    (j0, j1), (s0, s1) = scored["junior_range"], scored["senior_range"]
    return Span((j0, j1), (s0, s1), scored["junior_text"], scored["senior_text"])


def _mark(edit: Edit) -> Mark:
    return Mark(LEVELS[edit.level], edit.category)
