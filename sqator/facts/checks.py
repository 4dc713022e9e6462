"""Check each changed fact in the way that its role calls for."""

from collections.abc import Iterator

from sqator.facts.attributes import compare_attributes
from sqator.facts.compare import Comparison, Outlook
from sqator.facts.denials import check_denials, check_normal
from sqator.facts.findings import check_finding
from sqator.facts.matching import held, holds, likeness
from sqator.facts.notes import Note


def check(way: Comparison, back: Comparison) -> Iterator[Note]:
    for stated in way.own.stated:
        if stated.changed and stated.fact.role in _CHECKS:
            view = Outlook(way, back, stated)
            for one in _CHECKS[stated.fact.role]:
                yield from one(view)


def _check_advice(view: Outlook) -> Iterator[Note]:
    """Specific advice that the other report lacks is a difference; vague advice only a hint."""
    fact = view.fact
    pool = [s for s in view.pool(fact.words) if s.fact.role == "advice"]
    edited = [s for s in pool if s in view.aligned]
    lost = [w for w in fact.words if not held(w, pool)]
    rivals = [w for s in edited for w in s.fact.heads if not holds(fact, w)]
    if specific := [w for w in lost if w in fact.heads]:
        known = any(word.kind != "unknown" for word in specific)
        weight = 1 if known and (rivals or specific == fact.heads) else 0.5
        kind = "advice" if known else "advice_unknown"
        yield Note(kind, view.own, specific, next(iter(edited), None), rivals, weight)
    elif lost:
        weight = 2 if any(word.group != "generic" for word in lost) else 1
        yield Note("vague_advice", view.own, lost, weight=weight)


def _check_fragment(view: Outlook) -> Iterator[Note]:
    """Attributes with no finding of their own: "It measures 8 mm"."""
    fact = view.fact
    alike = [s for s in view.aligned if s.fact.role in ("fragment", "abnormal")]
    if alike := [s for s in alike if view.unclaimed(s) or likeness(fact, s.fact) > 0.3]:
        yield from compare_attributes(view, alike, view.best(alike))
        return
    pool = view.pool(fact.words)
    if lost := [w for w in fact.words if not held(w, pool)]:
        yield Note("fragment", view.own, lost, weight=min(2, len(lost) / 2))


_CHECKS = {
    "abnormal": (check_finding, check_denials),
    "normal": (check_normal, check_denials),
    "fragment": (_check_fragment,),
    "advice": (_check_advice,),
}
