"""Read a file that has one column of labels for each rater."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sqator.errors import InputError
from sqator.readers.cells import is_blank
from sqator.readers.columns import Unrecognised
from sqator.readers.options import AUTOMATIC, Reading
from sqator.readers.source import Source
from sqator.records import Pair


class Ratings(NamedTuple):
    pairs: list[Pair]
    labels: dict[str, list[bool | None]]  # by rater: qualified, or None for unsure


def read_ratings(path: Path, raters: Sequence[str], reading: Reading = AUTOMATIC) -> Ratings:
    pairs = [row for row in Source([path], reading=reading) if isinstance(row, Pair)]
    return Ratings(pairs, {rater: _labels(path, reading, rater) for rater in raters})


def _labels(path: Path, reading: Reading, rater: str) -> list[bool | None]:
    # As the grade too, the column is kept as written: that tells a bad label from a blank one.
    source = Source([path], reading=replace(reading, label_column=rater, grade_column=rater))
    try:
        pairs = [row for row in source if isinstance(row, Pair)]
    except Unrecognised:
        pairs = []
    for pair in pairs:
        if pair.qualified is None and not is_blank(pair.case.grade or ""):
            raise InputError(
                f"{path}, {pair.id}: {rater} must be 1 (qualified), 0, or blank for unsure."
            )
    if all(pair.qualified is None for pair in pairs):
        raise InputError(f"{path} has no labels in a column {rater}. Check --raters.")
    return [pair.qualified for pair in pairs]
