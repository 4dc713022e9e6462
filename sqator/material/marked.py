"""Marked text, which holds a draft and its final in one: `{draft text|final text|2side#a}`."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqator.records import Edit

_MARK = re.compile(r"\{([^{}|]*)\|([^{}|]*)\|([012])([a-z]+)(#\w+)?\}")
_OPPOSITE = {"missed": "false", "false": "missed"}


class Mark(NamedTuple):
    draft: str
    final: str
    level: int
    category: str
    group: str  # marks of one group are applied together

    def reversed(self) -> "Mark":
        category = _OPPOSITE.get(self.category, self.category)
        return self._replace(draft=self.final, final=self.draft, category=category)


Marked = Sequence[str | Mark]


def parse(text: str) -> Marked:
    parts: list[str | Mark] = []
    at = 0
    for m in _MARK.finditer(text):
        parts += [text[at : m.start()], Mark(m[1], m[2], int(m[3]), m[4], m[5] or m[0])]
        at = m.end()
    return [*parts, text[at:]]


def render(
    marked: Marked, applied: Collection[str], left_as_draft: Collection[str] = ()
) -> tuple[str, str, tuple[Edit, ...]]:
    """The two versions and their edits. Groups that are not applied read the same in both."""
    junior = senior = ""
    edits = []
    for part in marked:
        if isinstance(part, str):
            old = new = part
        elif part.group in applied:
            old, new = part.draft, part.final
            ranges = (len(junior), len(junior + old)), (len(senior), len(senior + new))
            edits.append(Edit(*ranges, part.level, part.category))
        else:
            old = new = part.draft if part.group in left_as_draft else part.final
        junior, senior = junior + old, senior + new
    return junior, senior, tuple(edits)
