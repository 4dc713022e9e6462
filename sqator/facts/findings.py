"""Look for a changed abnormal finding in the whole of the other report."""

from collections.abc import Iterator

from sqator.facts.attributes import compare_attributes, conflict, site_kind
from sqator.facts.compare import Outlook
from sqator.facts.denials import contradicts
from sqator.facts.matching import (
    EXACTLY,
    competes,
    held,
    holds,
    likeness,
    opposed,
    reports,
    resembles,
)
from sqator.facts.notes import Note
from sqator.facts.places import parting, reaches, related
from sqator.facts.reports import Stated
from sqator.facts.roles import is_healthy
from sqator.facts.words import Word


def check_finding(view: Outlook) -> Iterator[Note]:
    """In order: it moved to another place, was replaced, is still there, is renamed, is absent."""
    own, fact, heads = view.own, view.fact, view.fact.heads
    same = {  # the finding at any place, and how closely it is named
        s: closeness
        for s in view.pool(heads)
        if (closeness := reports(s.fact, heads))
        and (s in view.aligned or not opposed(fact, s.fact))
    }
    partners = [s for s in same if view.together(s)]
    exact = [s for s in partners if same[s] == EXACTLY]
    if not any(s.changed for s in exact) and (twin := _twin(view, list(same), partners)):
        yield _misplaced(view, twin)
    elif exact:
        yield from _shared(view, partners, view.best(exact))
    elif replaced := _replaced(view):
        yield replaced
    elif any(_covers(view, partner) for partner in partners):
        yield Note("narrower", own, heads, partners[0])
        yield from _shared(view, partners, view.best(partners))
    elif alike := [s for s in view.counterparts() if resembles(fact, s.fact)]:
        yield from _renamed(view, alike)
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
    """Name the words by which two places of one finding differ."""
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
    """Another finding or quality stands in its place: "cyst" against "metastasis"."""
    heads = view.fact.heads
    if heads[0].kind in ("anatomy", "unknown"):
        return None
    for other in view.counterparts():
        if reports(other.fact, heads):
            continue
        free = [w for w in other.fact.words if not holds(view.fact, w)]
        if pairs := [(head, w) for head in heads for w in free if competes(head, w)]:
            head, rival = pairs[0]
            weight = 0.5 if rival.name in head.concept.resembles else 1
            if (kind := conflict(head, rival)) != "denied":
                return Note(kind, view.own, heads, other, [w for _, w in pairs], weight)
    return None


def _covers(view: Outlook, other: Stated) -> bool:
    """A tumour elsewhere in the report covers "mass" here, but not the other way round."""
    if other in view.aligned and view.unclaimed(other):
        return True
    names = {name for word in other.fact.words for name in word.concept.lineage}
    return any(head.name in names or head.kind != "finding" for head in view.fact.heads)


def _renamed(view: Outlook, alike: list[Stated]) -> Iterator[Note]:
    yield Note("resembles", view.own, view.fact.heads, alike[0])
    yield from compare_attributes(view, alike, view.best(alike))


def _shared(view: Outlook, partners: list[Stated], best: Stated) -> Iterator[Note]:
    """A fact that only an unedited one supports is a repeat, if it adds nothing to it."""
    own, fact = view.own, view.fact
    notes = list(compare_attributes(view, partners, best))
    if best.changed:
        yield from notes
        return
    extra = [word for note in notes if note.kind.startswith("extra") for word in note.words]
    organs = [word for word in fact.place.organs if word in fact.words]
    there = _abnormal_there(view, extra + organs)
    unseen = [w for w in organs if not any(reaches(s.fact.place, w) for s in there)]
    if unseen and unseen == organs and best.fact.place.organs:  # only a wider region has it
        yield from _absent(view, elsewhere=True)
        return
    yield from notes
    yield Note("far_partner", own, [], best)
    if new := [word for word in extra if not held(word, there)]:
        yield Note("far_extra", own, new, weight=len(new) / 2)
    another = fact.marked and (new or (own.section == best.section and not best.fact.marked))
    if unseen or another:  # "a second nodule"
        yield Note("absent_place", own, fact.words, weight=0.6)


def _abnormal_there(view: Outlook, words: list[Word]) -> list[Stated]:
    return [s for s in view.pool(words) if s.fact.role == "abnormal" and view.together(s)]


def _absent(view: Outlook, elsewhere: bool) -> Iterator[Note]:
    """`elsewhere` says that the other report has such a finding at another place."""
    own, fact, organs = view.own, view.fact, view.fact.place.organs
    # What the other report does find here may be this finding's description or diagnosis.
    there = [
        s
        for s in _abnormal_there(view, organs + fact.heads)
        if s in view.aligned
        or any(reaches(s.fact.place, organ) for organ in organs)
        or (not (organs and s.fact.place.organs) and resembles(fact, s.fact) and not elsewhere)
    ]
    if fact.heads[0].group == "generic" and there:  # a "lesion" may be any of them
        yield from _renamed(view, there)
        return
    told = [word for word in fact.words if not word.negated or word in fact.heads]
    if unlike := view.counterparts():
        yield Note("unlike", own, fact.heads, unlike[0], unlike[0].fact.heads)
    elif calm := [s for s in view.aligned if s.fact.role == "normal" and view.unclaimed(s)]:
        best = view.best(calm)
        yield Note(_absence(fact.heads), own, told, best, best.fact.words)
    else:
        yield Note(_absence(fact.heads), own, told)
    hints = {"elsewhere": elsewhere, **_circumstances(view, told, there)}
    yield from (Note(hint, own, fact.heads, weight=n) for hint, n in hints.items() if n)


def _circumstances(view: Outlook, told: list[Word], there: list[Stated]) -> dict[str, float]:
    """What tells a real miss from a finding that was only put in other words."""
    fact, head = view.fact, view.fact.heads[0]
    normal = [s for s in view.pool(fact.place.organs) if s.fact.role == "normal" and s.changed]
    normal = [s for s in normal if view.together(s)]
    return {
        "incidental": head.group == "incidental" or "context" in head.tags,
        "calm": any(map(is_healthy, told)),
        "measured": any(w.kind in ("size", "degree", "count", "side") for w in told),
        "follow_on": fact.inherited,
        "place_abnormal": any(s.changed or s not in view.nearby for s in there),
        "resembles": any(resembles(fact, s.fact) for s in there),
        "closest": 2 * max((likeness(fact, s.fact) for s in there), default=0),
        "place_normal": bool(normal),
        "contradicted": any(contradicts(view, s) for s in normal),
        "repeated": _repeated(view),
    }


def _absence(heads: list[Word]) -> str:
    if heads[0].group == "generic" or heads[0].kind == "anatomy":
        return "absent_vague"
    if heads[0].kind in ("finding", "unknown"):
        return f"absent_{heads[0].kind}"
    return "absent_quality" if any("telling" in h.tags for h in heads) else "absent_shape"


def _repeated(view: Outlook) -> bool:
    """A finding that is really missed tends to be missing from both sections."""
    own, place = view.own, view.fact.place
    return any(
        s.changed and s.base != own.base and not parting(s.fact.place, place)
        for s in view.report.mentioning(view.fact.heads, own.start)
        if s.fact.role == "abnormal"
    )
