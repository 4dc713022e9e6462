"""Read a file that has one column of labels for each rater."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from sqator.errors import InputError
from sqator.readers.pairs import read_pairs
from sqator.readers.rows import Row, read_rows
from sqator.records import Pair

_LABEL = TypeAdapter(bool)


class Ratings(NamedTuple):
    pairs: list[Pair]
    labels: dict[str, list[bool | None]]  # by rater: qualified, or None for unsure


def read_ratings(path: Path, raters: Sequence[str]) -> Ratings:
    ratings = Ratings([], {rater: [] for rater in raters})
    for pair, row in zip(read_pairs(path), read_rows(path), strict=True):
        if isinstance(pair, Pair):
            ratings.pairs.append(pair)
            for rater, labels in ratings.labels.items():
                labels.append(_label(row, rater, path))
    for rater, labels in ratings.labels.items():
        if all(label is None for label in labels):
            raise InputError(f"{path} has no labels in a column {rater}. Check --raters.")
    return ratings


def _label(row: Row, rater: str, path: Path) -> bool | None:
    value = row.values.get(rater, row.values.get(rater.lower()))  # CSV headers are lower-cased
    if value is None or not (text := str(value).strip()):
        return None
    try:
        return _LABEL.validate_python(text.removesuffix(".0"))
    except ValueError:
        raise InputError(
            f"{path}, line {row.line}: {rater} must be 1 (qualified), 0, or blank for unsure."
        ) from None
