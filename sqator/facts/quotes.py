"""The fewest of a report's own words that show a difference."""

from itertools import dropwhile, pairwise, takewhile

from sqator.facts.bags import Bag
from sqator.facts.reports import Report, Stated
from sqator.facts.words import HEADS, PLACES, Word

_MODIFIERS = frozenset(("degree", "quality", "count", "side", "position", "unknown"))
_OMISSION = " … "
_SHORTEST_OMISSION = 20  # bytes, so about four English words or seven characters


def quote_fact(report: Report, stated: Stated) -> str:
    return report.text[stated.start : stated.end]


def quote_attribute(report: Report, stated: Stated, words: list[Word], bag: Bag) -> str:
    """ "left", "8 x 5 mm", "not healed". Of several words, those that the span holds."""
    words = [word for word in words if bag.covers(stated, word)] or words
    units = {word.end for word in words if word.kind == "size"}
    return _quote(report, stated, words + [w for w in stated.fact.words if w.end in units])


def quote_finding(report: Report, stated: Stated, words: list[Word], listed: bool = False) -> str:
    """ "small right pneumothorax": what and where, without the description that follows.

    If `listed`, the words are one of the finding's several sites.
    """
    fact = stated.fact
    subject = fact.heads if listed else [w for w in words if w in fact.heads] or words
    subject = [word for word in subject if word.kind not in PLACES] or subject
    if not subject:
        return quote_fact(report, stated)
    touching = [
        (a, b)
        for a, b in pairwise(fact.words)
        if not report.text[stated.base + a.end : stated.base + b.start].strip(" -")
    ]
    chosen = subject + (words if listed else _sites(fact.words, subject[0]))
    for word, following in touching:  # the noun of "hypoechoic nodule" or "enlarged nodes"
        if word in chosen and (following.kind in HEADS or "notable" in following.tags):
            chosen.append(following)
    for word, following in reversed(touching):
        if following in chosen and word.kind in _MODIFIERS:
            chosen.append(word)
    return _quote(report, stated, chosen)


def _sites(words: list[Word], subject: Word) -> list[Word]:
    """The place before a finding, or else the first one after it."""
    before = [w for w in words if w.kind in PLACES and w.start <= subject.start]
    if any(word.kind == "anatomy" for word in before):
        return before
    later = dropwhile(lambda word: word.start <= subject.start or word.kind not in PLACES, words)
    after = list(takewhile(lambda word: word.kind in PLACES, later))
    # "A cyst, with a thin wall" is not in the wall.
    return before if all("tissue" in word.tags for word in after) else before + after


def _quote(report: Report, stated: Stated, words: list[Word]) -> str:
    """The words and their negation, with a mark wherever a long stretch is left out."""
    words = [word for word in words if word.end]  # not those of a label
    if denied := [word for word in words if word.negated]:
        words += _negation(report, stated, denied[0])
    pieces: list[list[int]] = []
    for start, end in sorted(map(stated.range_of, words)):
        if (
            pieces
            and len(report.text[pieces[-1][1] : start].encode(errors="replace"))
            < _SHORTEST_OMISSION
        ):
            pieces[-1][1] = max(pieces[-1][1], end)
        else:
            pieces.append([start, end])
    return _OMISSION.join(report.text[start:end] for start, end in pieces)


def _negation(report: Report, stated: Stated, word: Word) -> list[Word]:
    """That of its own fact, or else the one that began its list, or ended it."""
    cues = stated.fact.negations or [
        cue for s in report.around(stated.start, stated.end) for cue in s.fact.negations
    ]
    return [cue for cue in cues if cue.start <= word.start][-1:] or cues[:1]
