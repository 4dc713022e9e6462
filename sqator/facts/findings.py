"""Look for a changed abnormal finding in the whole of the other report."""

from collections.abc import Iterator

from sqator.facts.attributes import compare_attributes, conflict, site_kind
from sqator.facts.clauses import Fact
from sqator.facts.compare import Outlook
from sqator.facts.denials import contradicts
from sqator.facts.matching import competes, holds, likeness, opposed, reports, resembles
from sqator.facts.notes import Note
from sqator.facts.places import parting, reaches, related
from sqator.facts.reports import Stated
from sqator.facts.words import Word


def check_finding(view: Outlook) -> Iterator[Note]:
    """In order: it moved to another place, was replaced, is still there, or is absent."""
    own, fact, heads = view.own, view.fact, view.fact.heads
    same = {
        s: closeness
        for s in view.pool(heads)
        if (closeness := reports(s.fact, heads))
        and (s in view.aligned or not opposed(fact, s.fact))
    }
    partners = [s for s in same if view.together(s)]
    exact = [s for s in partners if same[s] == 2]
    if not any(s.changed for s in exact) and (twin := _twin(view, list(same), partners)):
        yield _misplaced(view, twin)
    elif not exact and (replaced := _replaced(view)):
        yield replaced
    elif exact or any(
        (s in view.aligned and view.unclaimed(s)) or _covers(s.fact, heads) for s in partners
    ):
        if not exact:
            yield Note("narrower", own, heads, partners[0])
        yield from _shared(view, view.best(exact or partners), partners)
    elif alike := [s for s in view.counterparts() if resembles(fact, s.fact)]:
        yield Note("resembles", own, heads, alike[0])
        yield from compare_attributes(view, view.best(alike), alike)
    else:
        yield from _absent(view, elsewhere=bool(same))


def _twin(view: Outlook, same: list[Stated], partners: list[Stated]) -> Stated | None:
    """The same finding at another place, which the edit has put in this one's stead."""
    if any(s in view.aligned for s in partners):
        return None
    twins = [
        s
        for s in same
        if s.changed and s not in partners
        if s in view.aligned or (not partners and likeness(view.fact, s.fact) > 0.55)
        if view.unclaimed(s)
    ]
    return view.best(twins) if twins else None


def _misplaced(view: Outlook, twin: Stated) -> Note:
    ours, theirs = view.fact.place, twin.fact.place
    weight = 1 if twin in view.aligned else 0.7
    if parting(ours, theirs) == "side":
        words, rivals = ([w for w in p.words if w.kind == "side"] for p in (ours, theirs))
        return Note("side", view.own, words, twin, rivals, weight)
    words, rivals = (
        [w for w in a.words if w.kind != "side" and not any(related(w, v) for v in b.words)]
        for a, b in ((ours, theirs), (theirs, ours))
    )
    sites = [[w for w in side if w.kind == "anatomy"] for side in (words, rivals)]
    kind = site_kind(sites[0][-1], sites[1][-1]) if all(sites) else "position"
    if words and all(word.group == "direction" for word in words):
        kind = "side"
    return Note(kind, view.own, words, twin, rivals, weight)


def _replaced(view: Outlook) -> Note | None:
    heads = view.fact.heads
    for other in view.counterparts():
        if heads[0].kind == "anatomy" or reports(other.fact, heads):
            continue
        free = [w for w in other.fact.words if not holds(view.fact, w)]
        if pairs := [(head, w) for head in heads for w in free if competes(head, w)]:
            head, rival = pairs[0]
            weight = 0.5 if rival.name in head.concept.resembles else 1
            if (kind := conflict(head, rival)) != "denied":
                return Note(kind, view.own, heads, other, [w for _, w in pairs], weight)
    return None


def _covers(other: Fact, heads: list[Word]) -> bool:
    """A tumour elsewhere in the report covers "mass" here, but not the other way round."""
    names = {name for word in other.words for name in word.concept.lineage}
    return any(head.name in names or head.kind != "finding" for head in heads)


def _shared(view: Outlook, best: Stated, partners: list[Stated]) -> Iterator[Note]:
    """A fact that only an unedited one supports is a repeat, if it adds nothing to it."""
    own, fact = view.own, view.fact
    notes = list(compare_attributes(view, best, partners))
    if not best.changed:
        extra = [word for note in notes if note.kind.startswith("extra") for word in note.words]
        organs = [word for word in fact.place.organs if word in fact.words]
        there = [s.fact for s in _abnormal_there(view, extra + organs)]
        new = [word for word in extra if not any(holds(other, word) for other in there)]
        unseen = [w for w in organs if not any(reaches(other.place, w) for other in there)]
        if unseen and unseen == organs and best.fact.place.organs:
            yield from _absent(view, elsewhere=True)
            return
        notes.append(Note("far_partner", own, [], best))
        if new:
            notes.append(Note("far_extra", own, new, weight=len(new) / 2))
        marked = [any(cue.kind == "marker" for cue in s.fact.cues) for s in (own, best)]
        if unseen or (marked[0] and (new or (own.section == best.section and not marked[1]))):
            notes.append(Note("absent_place", own, fact.words, weight=0.6))
    yield from notes


def _abnormal_there(view: Outlook, words: list[Word]) -> list[Stated]:
    return [s for s in view.pool(words) if s.fact.role == "abnormal" and view.together(s)]


def _absent(view: Outlook, elsewhere: bool) -> Iterator[Note]:
    own, fact, head = view.own, view.fact, view.fact.heads[0]
    organs = fact.place.organs
    # What the other report does find here may be this finding's description or diagnosis.
    there = [
        s
        for s in _abnormal_there(view, organs + fact.heads)
        if s in view.aligned
        or any(reaches(s.fact.place, organ) for organ in organs)
        or (not (organs and s.fact.place.organs) and resembles(fact, s.fact) and not elsewhere)
    ]
    if head.group == "generic" and there:
        yield Note("resembles", own, fact.heads, there[0])
        yield from compare_attributes(view, view.best(there), there)
        return
    told = [word for word in fact.words if not word.negated or word in fact.heads]
    if unlike := view.counterparts():
        yield Note("unlike", own, fact.heads, unlike[0], unlike[0].fact.heads)
    elif calm := [s for s in view.aligned if s.fact.role == "normal" and view.unclaimed(s)]:
        yield Note(_absence(fact.heads), own, told, view.best(calm), view.best(calm).fact.words)
    else:
        yield Note(_absence(fact.heads), own, told)
    normal = [s for s in view.pool(organs) if s.fact.role == "normal" and s.changed]
    normal = [s for s in normal if view.together(s)]
    hints = {
        "incidental": head.group == "incidental" or "context" in head.concept.tags,
        "calm": any(w.kind == "normal" or "healthy" in w.concept.tags for w in told),
        "measured": any(w.kind in ("size", "degree", "count", "side") for w in told),
        "follow_on": fact.inherited,
        "elsewhere": elsewhere,
        "place_abnormal": any(s.changed or s not in view.nearby for s in there),
        "resembles": any(resembles(fact, s.fact) for s in there),
        "closest": 2 * max((likeness(fact, s.fact) for s in there), default=0),
        "place_normal": bool(normal),
        "contradicted": any(contradicts(view, s) for s in normal),
        "repeated": _repeated(view),
    }
    yield from (Note(hint, own, fact.heads, weight=n) for hint, n in hints.items() if n)


def _absence(heads: list[Word]) -> str:
    if heads[0].group == "generic" or heads[0].kind == "anatomy":
        return "absent_vague"
    if heads[0].kind in ("finding", "unknown"):
        return f"absent_{heads[0].kind}"
    return "absent_quality" if any("telling" in h.concept.tags for h in heads) else "absent_shape"


def _repeated(view: Outlook) -> bool:
    """A finding that is really missed tends to be missing from both sections."""
    own, place = view.own, view.fact.place
    return any(
        s.changed and s.base != own.base and not parting(s.fact.place, place)
        for s in view.report.mentioning(view.fact.heads, own.start)
        if s.fact.role == "abnormal"
    )
