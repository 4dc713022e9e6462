"""Turn an alignment into the spans that people read: one for each rewritten phrase."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.fuzz import ratio

from sqator.records import Span
from sqator.text.alignment import Change, align, differing
from sqator.text.units import UNIT, fold, sentence_ranges

_CLAUSE_BREAK = re.compile(r"[,，。;；:：!！?？\n]|\.(?!\d)")

# Sizes are in UTF-8 bytes, in which an English word weighs about two Chinese characters.
_SHORT_GAP = 9
_LONG_GAP = 30


def find_spans(junior: str, senior: str) -> list[Span]:
    """Every difference, in order. A span covers at most one sentence of each report."""
    cuts = [[0, *(end for _, end in sentence_ranges(text))] for text in (junior, senior)]
    old, new = cuts
    changes = []
    # Whole sentences are matched first, which is quicker and leaves no chance matches in them.
    for block in differing(_cut(junior, old), _cut(senior, new)):
        within = Change(old[block.j0], old[block.j1], new[block.s0], new[block.s1])
        for phrase in _phrases(junior, senior, within):
            parts = list(_by_sentence(junior, senior, phrase, old, new))
            if len(parts) == 1:
                changes.append(phrase)
            else:
                changes += [change for part in parts for change in _phrases(junior, senior, part)]
    return [to_span(junior, senior, change) for change in changes]


def to_span(junior: str, senior: str, change: Change) -> Span:
    was, now = junior[change.j0 : change.j1], senior[change.s0 : change.s1]
    cosmetic = [fold(u) for u in UNIT.findall(was)] == [fold(u) for u in UNIT.findall(now)]
    return Span(change[:2], change[2:], was, now, cosmetic)


def group_phrases(junior: str, senior: str, changes: list[Change]) -> list[list[Change]]:
    """Group changes that have too little between them to be read apart."""
    groups: list[list[Change]] = []
    sizes: list[int] = []
    for change in changes:
        group = [change]
        texts = junior[change.j0 : change.j1], senior[change.s0 : change.s1]
        size = max(len(text.encode()) for text in texts)
        # A group that has grown may now reach the one before it.
        while groups and _joins(sizes[-1], gap := junior[groups[-1][-1].j1 : group[0].j0], size):
            size += sizes.pop() + len(gap.encode())
            groups[-1] += group
            group = groups.pop()
        groups.append(group)
        sizes.append(size)
    return groups


def cover(group: list[Change]) -> Change:
    return Change(group[0].j0, group[-1].j1, group[0].s0, group[-1].s1)


def _joins(before: int, gap: str, after: int) -> bool:
    size = len(gap.encode())
    if _CLAUSE_BREAK.search(gap):
        return size <= _SHORT_GAP and 2 * size < min(before, after)
    return size <= min(_LONG_GAP, max(_SHORT_GAP, before + after))


def _phrases(junior: str, senior: str, within: Change) -> list[Change]:
    return [cover(g) for g in group_phrases(junior, senior, align(junior, senior, within))]


def _cut(text: str, cuts: list[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise(cuts)]


def _cuts_within(text: str, cuts: list[int], start: int, end: int) -> list[int]:
    """The range's ends and the sentence ends that have words on both sides within it."""
    words = [m.start() for m in re.finditer(r"\w", text[start:end])] or [0]
    inner = cuts[bisect_right(cuts, start + words[0]) : bisect_left(cuts, start + words[-1] + 1)]
    return [start, *inner, end]


def _by_sentence(
    junior: str, senior: str, change: Change, old: list[int], new: list[int]
) -> Iterator[Change]:
    """Pair off the sentences of a long change in order, leaving out those that fit worst."""
    old = _cuts_within(junior, old, change.j0, change.j1)
    new = _cuts_within(senior, new, change.s0, change.s1)
    was, now = _cut(junior, old), _cut(senior, new)
    j = s = 0
    while j < len(was) or s < len(now):
        surplus = (len(was) - j) - (len(now) - s)
        skip_old = surplus > 0 and (s == len(now) or _next_fits_better(was, j, now[s]))
        skip_new = surplus < 0 and (j == len(was) or _next_fits_better(now, s, was[j]))
        next_j, next_s = j + (not skip_new), s + (not skip_old)
        yield Change(old[j], old[next_j], new[s], new[next_s])
        j, s = next_j, next_s


def _next_fits_better(sentences: list[str], i: int, other: str) -> bool:
    return ratio(sentences[i + 1], other) > ratio(sentences[i], other)
