"""Longest-common-subsequence alignment of two reports (SQator paper, 3.3)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from sqator.text.units import UNIT, fold

_BREAK_STRENGTH = dict.fromkeys(".。;!?", 3) | dict.fromkeys(",:", 2) | {"、": 1}
_SPACED_UNIT = re.compile(rf"\s*(?:{UNIT.pattern})")


@lru_cache(maxsize=8192)
def _key(spaced_unit: str) -> str:
    return fold(spaced_unit.lstrip())


class Change(NamedTuple):
    """junior[j0:j1] stands where senior[s0:s1] does."""

    j0: int
    j1: int
    s0: int
    s1: int


def differing(junior: list[str], senior: list[str]) -> list[Change]:
    """The stretches of two sequences that are outside their longest common subsequence."""
    changes = []
    for equal, run in groupby(LCSseq.opcodes(junior, senior), lambda op: op.tag == "equal"):
        if not equal:
            ops = list(run)
            first, last = ops[0], ops[-1]
            changes.append(Change(first.src_start, last.src_end, first.dest_start, last.dest_end))
    return changes


class _Units:
    """Part of a text as units. Unit i lies in cuts[i]:cuts[i + 1], after its white space."""

    def __init__(self, text: str, start: int, end: int) -> None:
        found = _SPACED_UNIT.findall(text[start:end].rstrip())
        self.text = text
        self.keys = list(map(_key, found))
        self.cuts = [*accumulate(map(len, found), initial=start), end]

    def between(self, first: int, last: int) -> str:
        return self.text[self.cuts[first] : self.cuts[last]]

    def break_before(self, i: int) -> int:
        return 3 if i in (0, len(self.keys)) else _BREAK_STRENGTH.get(self.keys[i - 1], 0)

    def best_shift(self, start: int, end: int, lowest: int, highest: int) -> int:
        """How far to slide an inserted run over equal units so that it lies between clauses."""
        keys, left, right = self.keys, 0, 0
        while start + left > lowest and keys[start + left - 1] == keys[end + left - 1]:
            left -= 1
        while end + right < highest and keys[start + right] == keys[end + right]:
            right += 1
        return max(
            range(left, right + 1),
            key=lambda by: (self.break_before(start + by) + self.break_before(end + by), -abs(by)),
        )


def align(junior: str, senior: str, within: Change | None = None) -> list[Change]:
    """Every difference between the texts, in order, as character offsets.

    Units are matched whatever their case, width and spacing. Those differences are then listed
    too, so that applying the changes to one text gives exactly the other.
    """
    j0, j1, s0, s1 = within or (0, len(junior), 0, len(senior))
    old, new = _Units(junior, j0, j1), _Units(senior, s0, s1)
    changes: list[Change] = []
    for change in _in_characters(old, new, _slide(old, new, differing(old.keys, new.keys))):
        if changes and (changes[-1].j1, changes[-1].s1) == (change.j0, change.s0):
            changes[-1] = changes[-1]._replace(j1=change.j1, s1=change.s1)
        else:
            changes.append(change)
    return [_without_shared_space(junior, senior, change) for change in changes]


def _slide(old: _Units, new: _Units, changes: list[Change]) -> list[Change]:
    """Among equally long alignments prefer `[No effusion.] No mass` to `No [effusion. No] mass`."""
    edges = [Change(0, 0, 0, 0), *changes, Change(*[len(old.keys)] * 2, *[len(new.keys)] * 2)]
    for i, change in enumerate(changes, 1):
        before, after = edges[i - 1], edges[i + 1]
        by = 0
        if change.j0 == change.j1:
            by = new.best_shift(change.s0, change.s1, before.s1, after.s0)
        elif change.s0 == change.s1:
            by = old.best_shift(change.j0, change.j1, before.j1, after.j0)
        edges[i] = Change(*(index + by for index in change))
    return edges[1:-1]


def _in_characters(old: _Units, new: _Units, changes: list[Change]) -> Iterator[Change]:
    j = s = 0
    for change in changes:
        yield from _cosmetic(old, new, Change(j, change.j0, s, change.s0))
        j, s = change.j1, change.s1
        yield Change(old.cuts[change.j0], old.cuts[j], new.cuts[change.s0], new.cuts[s])
    yield from _cosmetic(old, new, Change(j, len(old.cuts) - 1, s, len(new.cuts) - 1))


def _cosmetic(old: _Units, new: _Units, matched: Change) -> Iterator[Change]:
    """The differences of case, width and spacing among matched units."""
    if old.between(matched.j0, matched.j1) == new.between(matched.s0, matched.s1):
        return
    for s, j in enumerate(range(matched.j0, matched.j1), matched.s0):
        was, now = old.between(j, j + 1), new.between(s, s + 1)
        if was != now:
            same = len(was.lstrip()) if was.lstrip() == now.lstrip() else 0
            yield Change(old.cuts[j], old.cuts[j + 1] - same, new.cuts[s], new.cuts[s + 1] - same)


def _without_shared_space(junior: str, senior: str, change: Change) -> Change:
    j0, j1, s0, s1 = change
    while j0 < j1 and s0 < s1 and junior[j0] == senior[s0] and junior[j0].isspace():
        j0, s0 = j0 + 1, s0 + 1
    while j0 < j1 and s0 < s1 and junior[j1 - 1] == senior[s1 - 1] and junior[j1 - 1].isspace():
        j1, s1 = j1 - 1, s1 - 1
    return Change(j0, j1, s0, s1)
