"""Word a comparison's notes as differences, and give repeats of one error the same key."""

from collections.abc import Hashable
from typing import NamedTuple

from sqator.facts.notes import CATEGORY, Note
from sqator.facts.places import parting
from sqator.facts.reports import Stated
from sqator.facts.words import Word

_ORDER = ("side", "missed", "size", "change", "site", "degree", "nature", "certainty", "advice")
_MOST = 20  # differences of one span
_REMEMBERED = 40


class Difference(NamedTuple):
    category: str
    before: str  # the draft's own words
    after: str
    finding: str
    key: Hashable


class Errors:
    """The errors of one pair. `side` is 0 for a note about the draft and 1 for the final."""

    def __init__(self, junior: str, senior: str) -> None:
        self._texts = junior, senior
        self._seen: dict[Hashable, list[tuple[int, list[Stated]]]] = {}
        self._count = 0

    def worst_first(self, notes: list[tuple[int, Note]]) -> list[Difference]:
        found = [(side, note) for side, note in notes if note.kind in CATEGORY]
        found.sort(key=lambda item: (-item[1].weight, _ORDER.index(CATEGORY[item[1].kind])))
        unique: dict[Hashable, Difference] = {}
        for side, note in found[:_MOST]:
            difference = self._word(side, note)
            unique.setdefault(difference.key, difference)
        return list(unique.values())

    def _word(self, side: int, note: Note) -> Difference:
        category = CATEGORY[note.kind]
        whole = category == "missed" and note.kind != "absent_listed"
        said = [
            _quote(self._texts[side], note.stated, note.words, whole),
            _quote(self._texts[1 - side], note.other, note.rivals, whole),
        ]
        asserted = note.stated
        if category == "missed":
            denial = note.other and note.kind in ("denied", "normal_replaced")
            if denial and note.other and (note.kind != "denied" or note.words[0].negated):
                asserted = note.other
            category = "missed" if side ^ (asserted is not note.stated) else "false"
        names = dict.fromkeys(w.name for w in asserted.fact.heads if w.kind != "unknown")
        key = self._key(category, side, note, asserted)
        return Difference(category, said[side], said[1 - side], " ".join(names), key)

    def _key(self, category: str, side: int, note: Note, asserted: Stated) -> Hashable:
        values: Hashable = None
        facts = [asserted]
        if category not in ("missed", "false"):
            facts += [note.other] if note.other else []
        if category in ("side", "size", "degree"):
            values = (
                frozenset(w.name for w in note.words + note.rivals) if category == "side" else None
            )
        seen = self._seen.setdefault((category, values), [])
        for number, earlier in reversed(seen[-_REMEMBERED:]):
            if any(_one_error(a, b, category) for a in facts for b in earlier):
                earlier += [stated for stated in facts if stated not in earlier][: 8 - len(earlier)]
                return category, number
        self._count += 1
        seen.append((self._count, facts))
        return category, self._count


def _one_error(a: Stated, b: Stated, category: str) -> bool:
    """An impression names what the findings describe, so between sections the place decides."""
    if a is b or category == "advice":
        return True
    if parting(a.fact.place, b.fact.place):
        return False
    if {w.name for w in a.fact.heads} & {w.name for w in b.fact.heads}:
        return True
    if a.base == b.base:
        return a.fact.inherited or b.fact.inherited
    placed = a.fact.place.organs and b.fact.place.organs
    return a.section != b.section and bool(placed or category not in ("missed", "false"))


def _quote(text: str, stated: Stated | None, words: list[Word], whole: bool) -> str:
    if not (stated and words):
        return ""
    if whole:
        return text[stated.start : stated.end]
    return text[stated.base + min(w.start for w in words) : stated.base + max(w.end for w in words)]
