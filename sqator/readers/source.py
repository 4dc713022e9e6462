"""The way into this package: the pairs of one or more files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqator.readers.pairs import read_pairs
from sqator.records import Pair, Skipped


class Source:
    def __init__(self, paths: Sequence[Path], labelled: bool = False) -> None:
        self._paths, self._labelled = paths, labelled
        # Both are complete once the pairs have been read.
        self.unused: list[Skipped] = []  # rows that are in no result, such as an earlier draft
        self.amendments: list[Pair] = []  # a final report and its later correction

    def __iter__(self) -> Iterator[Pair | Skipped]:
        for path in self._paths:
            yield from read_pairs(path, self._labelled)
