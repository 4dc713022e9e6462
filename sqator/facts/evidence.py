"""What the clinical facts say about each span of a pair. The way into this package."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqator.facts.bags import Bags, fill_bag
from sqator.facts.blame import blame, novel_ranges
from sqator.facts.checks import check
from sqator.facts.compare import Comparison, Ways
from sqator.facts.differences import Difference, Errors
from sqator.facts.features import FEATURES, span_features
from sqator.facts.notes import CATEGORY, DRAFT, FINAL, Noted
from sqator.facts.reports import Report
from sqator.facts.signatures import hide_names
from sqator.facts.swaps import read_swaps
from sqator.facts.terms import Lexicon
from sqator.facts.verdicts import beyond_doubt, settle
from sqator.records import Range, Span

__all__ = ["FEATURES", "Difference", "Evidence", "Lexicon", "gather"]


@dataclass(slots=True, repr=False)  # no repr: tracebacks must not print reports
class Evidence:
    features: list[float]  # in the order of FEATURES
    section: str
    differences: list[Difference]  # the surest first
    novel: tuple[list[Range], list[Range]]  # each version's words that have no counterpart
    certain: bool  # a plain contradiction, to be flagged whatever the model says
    settled: str | None  # the harmless category of a span that needs no model


def gather(lexicon: Lexicon, junior: str, senior: str, spans: Sequence[Span]) -> list[Evidence]:
    """One Evidence for each span. The spans must be all the pair's differences, in order."""
    if not spans:
        return []
    draft, final = (Report(lexicon, hide_names(lexicon, text)) for text in (junior, senior))
    old, new = [s.junior_range for s in spans], [s.senior_range for s in spans]
    ways = Comparison(draft, final, old, new), Comparison(final, draft, new, old)
    blamed, troubled = _compare(ways)
    errors = Errors(lexicon, draft, final)
    found = []
    for i, (span, notes) in enumerate(zip(spans, blamed, strict=True)):
        bags: Bags = fill_bag(ways[DRAFT], i), fill_bag(ways[FINAL], i)
        section = _section(span, draft, final)
        certain = beyond_doubt(span, section, bags, notes)
        if not span.cosmetic:
            notes, side_swapped = read_swaps(ways, bags, notes)
            certain |= side_swapped
        nearby = any((v, s.base) in troubled for v in (DRAFT, FINAL) for s in bags[v].around)
        suspect = (notes or certain) and not span.cosmetic
        found.append(
            Evidence(
                features=span_features(span, section, bags, notes, nearby),
                section=section,
                differences=errors.worst_first(notes, bags),
                novel=(novel_ranges(DRAFT, bags, notes), novel_ranges(FINAL, bags, notes)),
                certain=certain and section != "other",
                settled=None if suspect else settle(span, bags, nearby),
            )
        )
    return found


def _compare(ways: Ways) -> tuple[list[list[Noted]], set[tuple[int, int]]]:
    """The notes of each span, and the version and start of each sentence with a difference."""
    blamed: list[list[Noted]] = [[] for _ in ways[DRAFT].ranges]
    troubled = set()
    for version, (way, back) in enumerate((ways, ways[::-1])):
        for note in check(way, back):
            for i in blame(way, back, note):
                blamed[i].append((version, note))
            if note.kind in CATEGORY:
                troubled.add((version, note.stated.base))
    return blamed, troubled


def _section(span: Span, draft: Report, final: Report) -> str:
    if span.senior_text.strip():
        return final.section_at(*span.senior_range)
    return draft.section_at(*span.junior_range)
