"""METEOR of a draft against its final report (3.2.3), with nltk's alignment and parameters."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from sqator.cohan.lexicon import stem

_Keys = Sequence[Collection[str]]  # of each word; two words match if they share one
_ALPHA, _BETA, _GAMMA = 0.9, 3, 0.5


def meteor(
    junior: Sequence[str], senior: Sequence[str], junior_senses: _Keys, senior_senses: _Keys
) -> float:
    """Words match by spelling, then by stem, then by sense."""
    matches: dict[int, int] = {}
    for key in (str, stem):
        _align([[key(word)] for word in junior], [[key(word)] for word in senior], matches)
    _align(junior_senses, senior_senses, matches)
    if not matches:
        return float(not junior and not senior)
    mean = len(matches) / (_ALPHA * len(senior) + (1 - _ALPHA) * len(junior))
    chunks = 1 + sum(b != (a[0] + 1, a[1] + 1) for a, b in pairwise(sorted(matches.items())))
    return mean * (1 - _GAMMA * (chunks / len(matches)) ** _BETA)


def _align(junior: _Keys, senior: _Keys, matches: dict[int, int]) -> None:
    """From the end, match each free word of the draft to the last free word that fits."""
    taken = set(matches.values())
    places: dict[str, list[int]] = defaultdict(list)  # in rising order
    for j, keys in enumerate(senior):
        for key in () if j in taken else keys:
            places[key].append(j)
    for i in reversed(range(len(junior))):
        if i not in matches and (free := [places[key][-1] for key in junior[i] if places[key]]):
            matches[i] = max(free)
            for key in senior[matches[i]]:
                del places[key][bisect_left(places[key], matches[i])]
