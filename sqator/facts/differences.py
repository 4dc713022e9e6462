"""Word a comparison's notes as differences, and give repeats of one error the same key."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from sqator.facts.bags import Bags
from sqator.facts.notes import CATEGORY, FINAL, Note, Noted
from sqator.facts.places import parting
from sqator.facts.quotes import quote_attribute, quote_fact, quote_finding
from sqator.facts.reports import Report, Stated
from sqator.facts.terms import Lexicon

_ORDER = ("side", "missed", "size", "change", "site", "degree", "nature", "certainty", "advice")
_DENIALS = ("denied", "normal_replaced")
_MOST = 8  # notes of one span, and statements of one error
_REMEMBERED = 40  # errors of one category


class Difference(NamedTuple):
    category: str
    before: str  # the draft's own words
    after: str
    finding: str
    key: Hashable  # equal for repeats of one error


@dataclass(slots=True, repr=False)
class _Error:
    number: int
    values: set[str]  # the concepts that differ
    facts: list[Stated]


class Errors:
    """The errors of one pair."""

    def __init__(self, lexicon: Lexicon, draft: Report, final: Report) -> None:
        self._lexicon = lexicon
        self._reports = draft, final
        self._seen: dict[str, deque[_Error]] = {}
        self._count = 0

    def worst_first(self, notes: list[Noted], bags: Bags) -> list[Difference]:
        found = [(version, note) for version, note in notes if note.kind in CATEGORY]
        found.sort(key=lambda item: (-item[1].weight, _ORDER.index(CATEGORY[item[1].kind])))
        unique: dict[Hashable, Difference] = {}
        for version, note in found[:_MOST]:
            category, facts = _judge(version, note)
            if (key := self._key(category, note, facts)) not in unique:
                quotes = self._quotes(version, note, bags)
                before, after = quotes[version], quotes[1 - version]
                unique[key] = Difference(category, before, after, self._finding(facts[0]), key)
        return list(unique.values())

    def _finding(self, stated: Stated) -> str:
        """Of several heads the last, so that "patchy hypodensity" goes with "hypodensity"."""
        known = [word for word in stated.fact.heads if word.kind != "unknown"]
        if not (heads := [word for word in known if word.group != "generic"] or known):
            return ""
        term = tuple(word.concept for word in stated.fact.words if word.start == heads[-1].start)
        return self._lexicon.compounds.get(term, heads[-1].name)

    def _quotes(self, version: int, note: Note, bags: Bags) -> tuple[str, str]:
        """The words of the note's own version, then those of the other."""
        ours, theirs, other = self._reports[version], self._reports[1 - version], note.other
        if other and note.kind == "flipped":
            return quote_fact(ours, note.stated), quote_fact(theirs, other)
        if CATEGORY[note.kind] != "missed":
            words, rivals = note.words, note.rivals
            if other and not (words or rivals):  # two places differ, but in no one word
                words, rivals = note.stated.fact.place.organs, other.fact.place.organs
            return (
                quote_attribute(ours, note.stated, words, bags[version]),
                quote_attribute(theirs, other, rivals, bags[1 - version]) if other else "",
            )
        said = quote_finding(ours, note.stated, note.words, listed=note.kind == "absent_listed")
        if other and note.rivals and (note.kind in _DENIALS or _same_organ(note.stated, other)):
            return said, quote_finding(theirs, other, note.rivals)
        return said, ""

    def _key(self, category: str, note: Note, facts: list[Stated]) -> Hashable:
        """That of the latest error that this repeats most surely, or else a new one."""
        values = {word.name for word in note.words + note.rivals}
        seen = self._seen.setdefault(category, deque(maxlen=_REMEMBERED))
        error, surest = None, 0
        for earlier in reversed(seen):
            if (sureness := _repeats(category, values, facts, earlier)) > surest:
                error, surest = earlier, sureness
        if error:
            error.facts = list(dict.fromkeys(error.facts + facts))[:_MOST]
        else:
            self._count += 1
            seen.append(error := _Error(self._count, values, facts))
        return category, error.number


def _judge(version: int, note: Note) -> tuple[str, list[Stated]]:
    """The category, and the facts that are in error. A finding only the draft has is false."""
    category = CATEGORY[note.kind]
    if category != "missed":
        return category, [note.stated, note.other] if note.other else [note.stated]
    denies = note.kind == "normal_replaced" or (note.kind == "denied" and note.words[0].negated)
    if denies and note.other:
        return "false" if version == FINAL else "missed", [note.other]
    return "missed" if version == FINAL else "false", [note.stated]


def _same_organ(a: Stated, b: Stated) -> bool:
    ours, theirs = a.fact.place, b.fact.place
    return bool(ours.organs and theirs.organs) and not parting(ours, theirs)


def _repeats(category: str, values: set[str], facts: list[Stated], error: _Error) -> int:
    """How surely a note repeats an error: 3 it is the same fact, 2 the same finding, 1 perhaps."""
    if any(stated in error.facts for stated in facts):
        return 3
    same_values = not values.isdisjoint(error.values)
    if category in ("side", "size", "advice") and not same_values:
        return 0
    pairs = [(a, b) for a in facts for b in error.facts]
    new_section = all(a.section != b.section for a, b in pairs)
    pairs = [(a, b) for a, b in pairs if not parting(a.fact.place, b.fact.place)]
    same_finding = any(_heads(a) & _heads(b) for a, b in pairs)
    if same_finding and (same_values or new_section or category in ("missed", "false")):
        return 2
    if new_section:  # an impression names what the findings describe, so the place decides
        return bool(pairs) or (values == error.values and category != "side")
    # "A mass with necrosis" is one miss.
    return any(a.base == b.base and (a.fact.inherited or b.fact.inherited) for a, b in pairs)


def _heads(stated: Stated) -> set[str]:
    return {word.name for word in stated.fact.heads}
