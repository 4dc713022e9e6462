"""Tie notes to spans, and to the words within them."""

from sqator.facts.bags import Bags
from sqator.facts.compare import Comparison
from sqator.facts.notes import CATEGORY, Note, Noted
from sqator.facts.reports import Stated
from sqator.facts.words import Word
from sqator.records import Range


def blame(way: Comparison, back: Comparison, note: Note) -> set[int]:
    """The spans that hold the differing words; failing that their negation, fact or sentence."""
    own, other = note.stated, note.other
    found = _holding(way, own, note.words) | _holding(back, other, note.rivals)
    if not found or note.kind == "denied":
        for comparison, stated in ((way, own), (back, other)):
            if stated and stated.changed:
                found |= _holding(comparison, stated, stated.fact.negations)
    found = found or set(way.spans_at(own.start, own.end))
    if found or note.kind not in CATEGORY:
        return found
    # The "no" of a list stands before the fact, or a full stop has come to end its reach.
    closest = way.spans_at(own.base - 2, own.end) or way.spans_at(own.end, own.end + 2)
    return set(closest[-1:])


def _holding(way: Comparison, stated: Stated | None, words: list[Word]) -> set[int]:
    return {i for word in words if stated for i in way.spans_at(*stated.range_of(word))}


def novel_ranges(version: int, bags: Bags, notes: list[Noted]) -> list[Range]:
    """The words of one side of a span that the other report does not account for."""
    bag = bags[version]
    ranges = {s.range_of(w) for s, w in bag.lost if s.changed and s.fact.role != "abnormal"}
    for about, note in notes:
        stated, words = (note.stated, note.words) if about == version else (note.other, note.rivals)
        ranges |= {stated.range_of(word) for word in words if stated}
    clipped = {(max(start, bag.start), min(end, bag.end)) for start, end in ranges}
    return sorted((start, end) for start, end in clipped if start < end)
