"""Compare the attributes of a finding that both reports state."""

from collections.abc import Iterator
from itertools import pairwise
from math import log

from sqator.facts.compare import Outlook
from sqator.facts.matching import agrees, certainty, competes, holds, likeness
from sqator.facts.notes import CATEGORY, Note
from sqator.facts.places import parting, related
from sqator.facts.reports import Stated
from sqator.facts.words import Word

_TIED = ("degree", "change", "count")  # a neighbouring fact cannot stand in for these
_FEW = 8


def compare_attributes(view: Outlook, best: Stated, partners: list[Stated]) -> Iterator[Note]:
    """`partners` state the same finding; `best` is the likeliest of them."""
    own = view.own
    # A rewording may move an attribute to the next clause, and that is not a loss.
    around = dict.fromkeys(view.other.around(best.start, best.end) + view.nearby)
    company = [s for s in around if s is not best and view.together(s)]
    if len(company) + len(partners) > _FEW:
        company = sorted(company, key=lambda s: abs(s.start - best.start))[:_FEW]
        partners = sorted(partners, key=lambda s: -likeness(own.fact, s.fact))[:_FEW]
    kin = [s for s in view.kin if s.fact.inherited or not parting(s.fact.place, best.fact.place)]
    kin += [s for s in view.back.restatements(best) if s is not own]
    yield from _sides(own, best, partners)
    yield from _hedges(own, best, company, kin)
    yield from _sizes(own, best, partners, company)
    free = [w for w in best.fact.words if not holds(own.fact, w)]
    for word in own.fact.words:
        if word.kind in ("side", "certainty", "size"):
            continue
        placed = word.kind in ("anatomy", "position")
        if _locates(best, word, own) if placed else holds(best.fact, word):
            continue
        rivals = [w for w in free if competes(word, w)]
        if placed:
            if any(_locates(partner, word) for partner in partners):
                if rivals and best.changed and not _found(rivals, kin):
                    yield Note("swapped", own, [word], best, rivals)
                continue
        elif _found([word], partners) and not (rivals and best.changed):
            continue
        if (
            any(_locates(c, word) for c in company if c.fact.role != "normal" or not word.listed)
            if placed
            else _found([word], company)
        ):
            if rivals and best.changed:
                kind = conflict(word, rivals[0]) if word.kind in _TIED else "swapped"
                yield Note(kind, own, [word], best, rivals, 0.6)
        elif rivals := [w for w in rivals if word.kind in _TIED or not _found([w], kin)]:
            rival = min(rivals, key=lambda w: (w.group != word.group, not _siblings(word, w)))
            # A rival that was not edited may be a second attribute rather than a replaced one.
            kind = conflict(word, rival)
            if word.group == rival.group == "level" and own.fact.heads[:1] != [word]:
                kind = "change"  # "the nodule has increased"
            yield Note(kind, own, [word], best, [rival], 0.5 + 0.5 * best.changed)
        elif _telling(word) or word.kind == "normal":
            yield _extra(view, word, best)
    if best.changed:
        yield from _both_described(own, best, free, company, kin)


def _locates(other: Stated, word: Word, own: Stated | None = None) -> bool:
    """A wider site stands for a finer one only where an edit put it in its place."""
    for theirs in other.fact.place.words:
        if related(word, theirs):
            wider = theirs.name != word.name and theirs.name in word.concept.lineage
            replaced = own and other.changed and theirs.name not in own.fact.names
            if replaced or not (wider and word.listed):
                return True
    return False


def _telling(word: Word) -> bool:
    if word.group == "generic" or word.kind == "normal" or "neutral" in word.concept.tags:
        return False
    return word.kind == "quality" or not word.negated


def _found(words: list[Word], among: list[Stated]) -> bool:
    return any(holds(stated.fact, word) for stated in among for word in words)


def _sizes(
    own: Stated, best: Stated, partners: list[Stated], company: list[Stated]
) -> Iterator[Note]:
    """Dimensions are paired off in order of size, since they may be given in any order."""
    sizes = sorted(own.fact.of_kind("size"), key=lambda word: word.value)
    for group in dict.fromkeys(word.group for word in sizes):
        ours = [word for word in sizes if word.group == group]
        theirs = [word for word in best.fact.of_kind("size") if word.group == group]
        if len(ours) == len(theirs) and best.changed:
            pairs = list(zip(ours, sorted(theirs, key=lambda word: word.value), strict=True))
        else:
            ours = [word for word in ours if not _found([word], partners + company)]
            free = [word for word in theirs if not holds(own.fact, word)]
            pairs = [(w, min(free, key=lambda v: abs(v.value - w.value))) for w in ours if free]
            if ours and not free:
                yield Note("extra_size", own, ours, best)
        for word, rival in pairs:
            if not agrees(word, rival):
                ratio = abs(log((word.value + 0.1) / (rival.value + 0.1)))
                yield Note("size", own, [word], best, [rival], 0.5 + 0.5 * best.changed)
                yield Note("size_ratio", own, [word], best, [rival], min(2, 2 * ratio))


def conflict(word: Word, rival: Word) -> str:
    if word.negated != rival.negated and word.kind == "finding":
        return "denied"
    if "direction" in (word.group, rival.group):
        return "side"
    if word.kind == "anatomy":
        return site_kind(word, rival)
    if "change" in (word.kind, rival.kind):
        return "change"
    if word.kind in ("quality", "normal") or rival.name in word.concept.excludes:
        return "shape" if word.group == "shape" and not rival.negated else "opposite"
    if word.kind == "finding":
        return "finding" if "descriptive" in word.concept.tags | rival.concept.tags else "diagnosis"
    if word.kind == "procedure":
        return "advice"
    kind = "grade" if word.group == "grade" else word.kind
    return kind if kind in CATEGORY else "unlike"


def site_kind(word: Word, rival: Word) -> str:
    if "part" in word.concept.tags:
        return "site_part"
    return "site" if _siblings(word, rival) else "site_far"


def _siblings(a: Word, b: Word) -> bool:
    return bool(a.concept.parent) and a.concept.parent == b.concept.parent


def _extra(view: Outlook, word: Word, best: Stated) -> Note:
    """A word with no rival is detail, unless it lengthens a list of places."""
    own = view.own
    beside = best.changed or all("context" in head.concept.tags for head in best.fact.heads)
    if word.kind == "finding" and beside and word in own.fact.heads:
        named = "context" not in word.concept.tags and word.concept.resembles.isdisjoint(
            best.fact.names
        )
        if named and not _found([word], [s for s in view.pool([word]) if view.together(s)]):
            return Note("absent_beside", own, [word], best, weight=0.6)
    others = [w for w in own.fact.words if w.kind == word.kind and holds(best.fact, w)]
    if word.kind == "position" and any(w.group == word.group for w in others):
        return Note("site_listed", own, [word], best)
    if word.group == "shape" and any(w.group == "shape" for w in others):
        return Note("absent_listed", own, [word], best, weight=0.5)
    if word.kind == "anatomy" and word in own.fact.place.organs:
        if word.listed and any(w.listed or "part" not in w.concept.tags for w in others):
            return Note("absent_listed", own, [word], best)
        if any(_siblings(word, w) for w in others):
            return Note("site_listed", own, [word], best)
    if word.kind == "count" and word.value != 1 and best.changed and _singular(best):
        return Note("count", own, [word], best, best.fact.heads[:1], 0.6)
    wide = word.kind == "unknown" and not word.name.isascii()
    return Note(f"extra_{word.kind}", own, [word], best, weight=0.5 if wide else 1)


def _singular(stated: Stated) -> bool:
    words = stated.fact.words
    return not stated.fact.of_kind("count") and any(word.article == "a" for word in words[:1])


def _sides(own: Stated, best: Stated, partners: list[Stated]) -> Iterator[Note]:
    """Every side must be covered. An edit of one section is not excused by the other."""
    stated = own.fact.of_kind("side")
    if not stated:
        return
    close = [p for p in partners if p.changed or p.base == best.base or not best.changed]
    covered = 0
    for partner in close:
        covered |= partner.fact.place.sides
    theirs = best.fact.of_kind("side")
    if not best.fact.place.sides:
        if own.fact.place.sides & ~covered:
            yield Note("extra_side", own, stated, best)
    elif lost := [word for word in stated if word.sides & ~covered] or _crossed(own, close):
        rivals = [w for w in theirs if w.name not in {word.name for word in lost}] or theirs
        plain = best.changed and lost[0].sides & ~covered
        yield Note("side", own, lost, best, rivals, 1 if plain else 0.7)
    elif best.changed and min(len(stated), len(theirs)) > 1:  # "bilateral, worse on the left"
        lost = [word for word in stated if word.name not in best.fact.names]
        rivals = [word for word in theirs if word.name not in own.fact.names]
        if lost and rivals:
            yield Note("side", own, lost, best, rivals, 0.6)


def _crossed(own: Stated, partners: list[Stated]) -> list[Word]:
    """The side words of sites that the other report has only on another side."""
    theirs = [w for partner in partners for w in partner.fact.place.words if w.kind != "side"]
    for before, word in pairwise(own.fact.words):
        if word.kind != "side" and word.sides:
            covered = 0
            for other in theirs:
                covered |= (other.sides or 3) if related(word, other) else 0
            # A site at the end of a list may belong to all its sides, not just the last.
            if covered and word.sides & ~covered and (before.kind == "side" or word.group):
                return [w for w in own.fact.of_kind("side") if w.sides & word.sides]
    return []


def _hedges(own: Stated, best: Stated, company: list[Stated], kin: list[Stated]) -> Iterator[Note]:
    stated = own.fact.of_kind("certainty")
    gap = abs(certainty(own.fact) - certainty(best.fact))
    if not stated or not gap:
        return
    rivals = best.fact.of_kind("certainty")
    # The hedges of two neighbouring clauses may only have been paired wrongly.
    beside = any(abs(certainty(c.fact) - certainty(own.fact)) < 0.9 for c in company if c.changed)
    if beside and (not rivals or any(k.fact.of_kind("certainty") for k in kin)):
        return
    if gap >= 1 and (rivals or best.changed):
        yield Note("certainty", own, stated, best, rivals, 1 if rivals else 0.6)
    yield Note("hedge_gap" if rivals else "hedge_added", own, stated, best, rivals, gap / 1.5)


def _both_described(
    own: Stated, best: Stated, free: list[Word], company: list[Stated], kin: list[Stated]
) -> Iterator[Note]:
    """Each version describes the finding in a way that the other lacks: more than detail."""
    kinds = ("quality", "finding", "unknown", "normal")
    lost = [w for w in own.fact.words if w.kind in kinds and (_telling(w) or w.kind == "normal")]
    lost = [w for w in lost if not holds(best.fact, w) and not _found([w], company)]
    if lost:
        rivals = [w for w in free if w.kind in kinds and (_telling(w) or w.kind == "normal")]
        if rivals := [w for w in rivals if not _found([w], kin)]:
            known = all(any(w.kind != "unknown" for w in words) for words in (lost, rivals))
            yield Note("both_described" if known else "both_unknown", own, lost, best, rivals, 0.4)
