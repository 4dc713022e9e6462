"""ROUGE, BLEU and word error rate of a draft against its final report (3.2.2 and 3.2.3).

Scoring must not need the usual libraries, so the tests check these against them.
"""

from collections import Counter
from collections.abc import Sequence
from math import exp
from statistics import geometric_mean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

Words = Sequence[str]
_Grams = Counter[tuple[str, ...]]


class Rouge(NamedTuple):
    precision: float
    recall: float
    f1: float


def rouge_n(junior: Words, senior: Words, n: int) -> Rouge:
    return _shared(_grams(junior, n), _grams(senior, n))


def rouge_l(junior: Words, senior: Words) -> Rouge:
    return _rouge(LCSseq.similarity(junior, senior), len(junior), len(senior))


def rouge_s(junior: Words, senior: Words, skip: int = 10) -> Rouge:
    """On ordered pairs of words with at most `skip` words between them."""
    return _shared(_skip_grams(junior, skip), _skip_grams(senior, skip))


def bleu(junior: Words, senior: Words) -> float:
    """Sentence BLEU from 0 to 1, smoothed as in sacreBLEU so that short reports do not score 0."""
    if set(junior).isdisjoint(senior):
        return float(not junior and not senior)
    precisions, smoothed = [], 1.0
    for n in range(1, min(4, len(junior)) + 1):
        grams = _grams(junior, n)
        matches = (grams & _grams(senior, n)).total()
        if not matches:
            smoothed /= 2
        precisions.append((matches or smoothed) / grams.total())
    return exp(min(0, 1 - len(senior) / len(junior))) * geometric_mean(precisions)


def word_error_rate(junior: Words, senior: Words) -> float:
    """In percent of the draft's words, as the paper defines it."""
    return 100 * Levenshtein.distance(junior, senior) / max(len(junior), 1)


def _grams(words: Words, n: int) -> _Grams:
    return Counter(zip(*(words[i:] for i in range(n)), strict=False))


def _skip_grams(words: Words, skip: int) -> _Grams:
    grams: _Grams = Counter()
    for distance in range(1, skip + 2):
        grams.update(zip(words, words[distance:], strict=False))
    return grams


def _shared(junior: _Grams, senior: _Grams) -> Rouge:
    return _rouge((junior & senior).total(), junior.total(), senior.total())


def _rouge(matches: int, junior: int, senior: int) -> Rouge:
    if not junior + senior:  # a section that neither report has is unchanged
        return Rouge(1, 1, 1)
    return Rouge(
        matches / max(junior, 1), matches / max(senior, 1), 2 * matches / (junior + senior)
    )
