"""The words that the metrics count. Each Chinese character is one, as is usual for them."""

from typing import NamedTuple

from sqator.text.units import fold, units


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    return [Token(fold(text[a:b]), a, b) for a, b in units(text) if text[a].isalnum()]
