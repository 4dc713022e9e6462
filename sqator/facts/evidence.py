"""What the clinical facts say about each span of a pair. The way into this package."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqator.facts.bags import Bag, fill_bag
from sqator.facts.checks import check
from sqator.facts.compare import Comparison
from sqator.facts.differences import Difference, Errors
from sqator.facts.features import FEATURES, span_features
from sqator.facts.notes import CATEGORY, Note
from sqator.facts.reports import Report, Stated
from sqator.facts.swaps import flipped, swapped_side, swapped_word
from sqator.facts.terms import Lexicon
from sqator.facts.verdicts import is_certain, settle
from sqator.facts.words import Word
from sqator.records import Range, Span

__all__ = ["FEATURES", "Difference", "Evidence", "Lexicon", "gather"]


@dataclass(slots=True, repr=False)  # no repr: tracebacks must not print reports
class Evidence:
    features: list[float]
    section: str
    differences: list[Difference]
    novel: tuple[list[Range], list[Range]]
    certain: bool
    settled: str | None


def gather(lexicon: Lexicon, junior: str, senior: str, spans: Sequence[Span]) -> list[Evidence]:
    """One Evidence for each span. The spans must be all the pair's differences, in order."""
    if not spans:
        return []
    draft, final = Report(lexicon, junior), Report(lexicon, senior)
    old, new = [s.junior_range for s in spans], [s.senior_range for s in spans]
    ways = Comparison(draft, final, old, new), Comparison(final, draft, new, old)
    blamed: list[list[tuple[int, Note]]] = [[] for _ in spans]
    troubled = set()  # sentences that hold a difference
    for side, way in enumerate(ways):
        for note in check(way, ways[1 - side]):
            for i in _blame(way, ways[1 - side], note):
                blamed[i].append((side, note))
            if note.kind in CATEGORY:
                troubled.add((side, note.stated.base))
    errors = Errors(junior, senior)
    found = []
    for i, (span, notes) in enumerate(zip(spans, blamed, strict=True)):
        bags = fill_bag(ways[0], i), fill_bag(ways[1], i)
        section = _section(span, draft, final)
        certain = any(is_certain(note, bags) for _, note in notes)
        if not span.cosmetic:
            if swap := swapped_side(ways, bags):
                certain |= swap.certain
                pair = swap.note.stated, swap.note.other
                notes = [(0, swap.note)] + [
                    (side, n)
                    for side, n in notes
                    if not (swap.certain and n.stated in pair and CATEGORY.get(n.kind) == "missed")
                ]
            elif not any(note.kind in CATEGORY for _, note in notes):
                facing = (
                    draft.around(old[i][0] - 1, old[i][1] + 1),
                    final.around(new[i][0] - 1, new[i][1] + 1),
                )
                if note_ := swapped_word(bags):
                    notes.append((0, note_))
                elif flip := flipped(bags, facing):
                    notes.append(flip)
        nearby = any((side, s.base) in troubled for side in (0, 1) for s in bags[side].around)
        found.append(
            Evidence(
                features=span_features(span, section, bags, notes, nearby),
                section=section,
                differences=errors.worst_first(notes),
                novel=(_novel(0, old[i], bags[0], notes), _novel(1, new[i], bags[1], notes)),
                certain=section != "other" and certain,
                settled=None if notes and not span.cosmetic else settle(span, bags, nearby),
            )
        )
    return found


def _section(span: Span, draft: Report, final: Report) -> str:
    if span.senior_text.strip():
        return final.section_at(*span.senior_range)
    return draft.section_at(*span.junior_range)


def _blame(way: Comparison, back: Comparison, note: Note) -> set[int]:
    """The spans that hold the differing words; failing that their negation, fact or sentence."""
    own, other = note.stated, note.other
    found = _holding(way, own, note.words) | _holding(back, other, note.rivals)
    if not found or note.kind == "denied":
        for comparison, stated in ((way, own), (back, other)):
            cues = stated.fact.cues if stated and stated.changed else []
            found |= _holding(comparison, stated, [w for w in cues if w.kind == "negation"])
    found = found or set(way.spans_at(own.start, own.end))
    if not found and note.kind in CATEGORY:
        before = way.spans_at(own.base - 2, own.end) or way.spans_at(own.end, own.end + 2)
        return set(before[-1:])
    return found


def _holding(way: Comparison, stated: Stated | None, words: list[Word]) -> set[int]:
    return {i for word in words if stated for i in way.spans_at(*stated.range_of(word))}


def _novel(side: int, span: Range, bag: Bag, notes: list[tuple[int, Note]]) -> list[Range]:
    ranges = {s.range_of(w) for s, w in bag.lost if s.changed and s.fact.role != "abnormal"}
    for noted, note in notes:
        stated, words = (note.stated, note.words) if noted == side else (note.other, note.rivals)
        ranges |= {stated.range_of(word) for word in words if stated}
    clipped = {(max(start, span[0]), min(end, span[1])) for start, end in ranges}
    return sorted((start, end) for start, end in clipped if start < end)
