"""The Automated Readability Index and SMOG (3.3)."""

import re
from collections.abc import Sequence
from math import sqrt

from sqator.text.units import language

_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?<=[^aeiouy])(?:(?<![^aeiouy]l)e|(?<![td])ed|(?<![cghsxz])es)$")


def ari(words: Sequence[str], sentences: int) -> float:
    if not words:
        return 0.0
    return 4.71 * sum(map(len, words)) / len(words) + 0.5 * len(words) / sentences - 21.43


def smog(words: Sequence[str], sentences: int) -> float:
    if not words:
        return 0.0
    return 1.043 * sqrt(30 * sum(syllables(word) >= 3 for word in words) / sentences) + 3.1291


def syllables(word: str) -> int:
    """One for each Chinese character. English is estimated: no dictionary has the terms."""
    if language(word) == "zh":
        return len(word)
    return max(1, len(_VOWELS.findall(_SILENT_ENDING.sub("", word))))
