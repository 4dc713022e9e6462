"""A denial or a statement of normality matters only if the other report disagrees."""

from collections.abc import Iterator
from dataclasses import replace

from sqator.facts.attributes import compare_attributes
from sqator.facts.compare import Outlook
from sqator.facts.matching import denied_words, denies, held, holds, likeness, reports
from sqator.facts.notes import Note
from sqator.facts.places import parting
from sqator.facts.reports import Stated
from sqator.facts.words import Word


def check_normal(view: Outlook) -> Iterator[Note]:
    """A finding stands in its place, or another normal statement with a new size or side."""
    own, fact = view.own, view.fact
    if not (calm := [s for s in view.aligned if s.fact.role == "normal"]):
        for other in view.counterparts()[:1]:
            yield Note("normal_replaced", own, fact.words, other, other.fact.heads, 0.4)
        return
    if any(word.kind in ("size", "change") for word in fact.words):
        notes = compare_attributes(view, calm, view.best(calm))
        yield from (note for note in notes if note.kind in ("size", "size_ratio", "change"))
    other = calm[0]
    crossed = len(calm) == 1 and parting(fact.place, other.fact.place) == "side"
    if crossed and likeness(fact, other.fact) > 0.5 and view.unclaimed(other):
        yield Note("side_normal", own, fact.of_kind("side"), other, other.fact.of_kind("side"), 0.6)


def check_denials(view: Outlook) -> Iterator[Note]:
    """Of the findings that a fact denies and the other report states, note the plainest."""
    denied = denied_words(view.fact)
    if view.fact.role == "abnormal":  # its denials may only have moved to the next clause
        denied = [w for w in denied if not held(w, view.nearby)]
    if denied:
        opposed = [s for s in view.pool(denied) if s.fact.role == "abnormal" and view.together(s)]
        if notes := [note for other in opposed if (note := _denial(view, denied, other))]:
            yield max(notes, key=lambda note: (note.kind == "denied", note.weight))


def contradicts(view: Outlook, normal: Stated) -> bool:
    """Whether a new statement of normality is about the very place of a finding."""
    if not (view.fact.place.organs and normal.fact.place.organs):
        return False
    denied = denied_words(normal.fact)
    if denied and not any(holds(view.fact, replace(w, negated=False)) for w in denied):
        return False
    return not view.back.restatements(normal)


def _denial(view: Outlook, denied: list[Word], other: Stated) -> Note | None:
    rivals = [w for w in other.fact.words if any(denies(d, w) for d in denied)]
    if not rivals:
        return None
    # If this report asserts it too, at the same place, the denial is of something else.
    also = view.back.restatements(other) + view.kin if other.changed else []
    also = [s for s in also if s is not view.own and reports(s.fact, rivals)]
    if any(not parting(s.fact.place, view.fact.place) for s in also):
        return None
    words = [d for d in denied if any(denies(d, w) for w in rivals)]
    central = any(w in other.fact.heads and w.kind != "unknown" for w in rivals)
    flat = rivals[0].kind != "unknown" and _flatly(view, other, words)
    if (central and other in view.aligned) or (flat and (central or other.changed)):
        # Where this report has the finding elsewhere, the denial must be of the very organ.
        named = all(word.name in other.fact.names for word in view.fact.place.organs)
        weight = 1 if other.changed and flat and (named or not also) else 0.6
        return Note("denied", view.own, words, other, rivals, weight)
    return Note("denies_loosely", view.own, words, other, rivals, 0.5 + 0.5 * other.changed)


def _flatly(view: Outlook, other: Stated, denied: list[Word]) -> bool:
    """Whether a denial is of the very finding, and not of "other" or "large" or "new" ones."""
    fact = view.fact
    qualified = any(
        not holds(other.fact, replace(w, negated=False))
        for w in fact.words
        if w.negated
        and w.kind in ("quality", "degree", "change", "finding")
        and w.group != "generic"
    )
    if qualified or fact.marked:
        return False
    if other in view.aligned:
        return True
    # From afar, a bare "no mass" may be of another organ, or be a denial that both reports make.
    placed = other.changed or bool(fact.place.organs and other.fact.place.organs)
    return placed and not held(denied[0], filter(view.together, view.pool(denied)))
