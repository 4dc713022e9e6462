"""What a span plainly replaces, read off the span itself in case the facts were paired wrongly."""

from collections import Counter
from typing import NamedTuple

from sqator.facts.attributes import conflict
from sqator.facts.bags import Bag
from sqator.facts.clauses import Fact
from sqator.facts.compare import Comparison
from sqator.facts.matching import agrees, competes, holds, likeness, opposed
from sqator.facts.notes import Note
from sqator.facts.reports import Report, Stated
from sqator.facts.words import Word

_FEW = 12
_SIDES = {"left": 1, "leftward": 1, "right": 2, "rightward": 2, "bilateral": 3}


class Swap(NamedTuple):
    note: Note
    certain: bool


def swapped_side(ways: tuple[Comparison, Comparison], bags: tuple[Bag, Bag]) -> Swap | None:
    """One side for another, on a fact that is otherwise much the same."""
    old, new = ([(s, w) for s, w in bag.words if w.name in _SIDES and s.changed] for bag in bags)
    if not (old and new):
        return None
    least = 0.4
    found = _exchange(old, new, [[s.fact for s in bag.around] for bag in bags])
    if not found:
        least = 0.75
        found = _exchange(old, new, [[old[0][0].fact], [new[0][0].fact]])
    if not found:
        return None
    (own, word), (other, rival) = found
    if not any(w.kind not in ("side", "unknown") for w in own.fact.words + own.fact.place.words):
        return None
    rest = [{w.name for _, w in bag.words if w.name not in _SIDES} for bag in bags]
    shared = _shared(own.fact, other.fact)
    if shared < least or "boilerplate" in (own.fact.role, other.fact.role):
        return None
    ours, theirs = _SIDES[word.name], _SIDES[rival.name]
    if _kept(ways[0], own, other, ours & ~theirs) or _kept(ways[1], other, own, theirs & ~ours):
        return None
    if rest[0] != rest[1] and 3 in (ours, theirs):
        if _split(ways[ours == 3].own, other if ours == 3 else own):
            return None
    flowless = any(w.negated and w.name == "blood flow signal" for w in own.fact.words)
    if own.fact.role == other.fact.role == "normal" and not flowless:
        return Swap(Note("side_normal", own, [word], other, [rival], 0.6), False)
    certain = own.fact.role == other.fact.role and (
        own.fact.role != "fragment" or rest[0] == rest[1]
    )
    certain = certain and not opposed(own.fact, other.fact)  # "left wider" is "right narrower"
    return Swap(Note("side", own, [word], other, [rival], 1 if certain else 0.6), certain)


def _exchange(
    old: list[tuple[Stated, Word]], new: list[tuple[Stated, Word]], facts: list[list[Fact]]
) -> tuple[tuple[Stated, Word], tuple[Stated, Word]] | None:
    before, after = (
        Counter(_SIDES[w.name] for fact in side for w in fact.words if w.name in _SIDES)
        for side in facts
    )
    lost, gained = before - after, after - before
    old = [(s, w) for s, w in old if _SIDES[w.name] in lost]
    new = [(s, w) for s, w in new if _SIDES[w.name] in gained]
    return (old[0], new[0]) if old and new and len(lost) == len(gained) == 1 else None


def _split(report: Report, one_sided: Stated) -> bool:
    """Whether a rewritten report speaks of the other side in a statement of its own."""
    fact = one_sided.fact
    return any(
        s.changed and s.fact.role == fact.role and s.fact.place.sides & ~fact.place.sides
        for s in report.mentioning(fact.place.organs or fact.heads, one_sided.start)
    )


def _shared(a: Fact, b: Fact) -> float:
    ours, theirs = a.names - _SIDES.keys(), b.names - _SIDES.keys()
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _kept(way: Comparison, own: Stated, other: Stated, sides: int) -> bool:
    """Whether another edited fact has the side that seems lost: "left X and right X"."""
    least = _shared(own.fact, other.fact) - 0.3
    return any(
        s is not other and s.fact.place.sides & sides and _shared(own.fact, s.fact) >= least
        for s in way.restatements(own)
    )


def swapped_word(bags: tuple[Bag, Bag]) -> Note | None:
    """A word for one that excludes it, on a fact that is otherwise much the same."""
    old, new = (_telling(bag) for bag in bags)
    lost = [(s, a) for s, a in old if not any(agrees(a, b) for _, b in new)]
    gained = [(s, b) for s, b in new if not any(agrees(a, b) for _, a in old)]
    alone = len(lost) == len(gained) == 1
    if len(lost) + len(gained) > 4:
        return None
    for own, word in lost:
        for other, rival in gained:
            if not competes(word, rival) or rival.name in word.concept.resembles:
                continue
            if own.fact.role == other.fact.role == "normal" and word.kind not in ("size", "change"):
                continue
            kept = holds(other.fact, word) + holds(own.fact, rival)
            if kept <= alone and word.kind != "side" and likeness(own.fact, other.fact) >= 0.5:
                return Note(_kind(word, rival), own, [word], other, [rival], 0.6)
    return None


def _telling(bag: Bag) -> list[tuple[Stated, Word]]:
    words = [(s, w) for s, w in bag.words[:_FEW] if s.changed]
    relations = [w for w in bag.cues[:_FEW] if w.group == "relation"]
    holder = (bag.touched or bag.around)[:1]
    return words + [(s, w) for s in holder for w in relations if s.fact.role != "boilerplate"]


def _kind(word: Word, rival: Word) -> str:
    if "relation" in (word.group, rival.group):
        return "relation"
    if word.group == rival.group == "level":
        return "opposite"
    return conflict(word, rival)


def flipped(
    bags: tuple[Bag, Bag], facing: tuple[list[Stated], list[Stated]]
) -> tuple[int, Note] | None:
    """A negation added to or dropped from words that stay: "is (not) penetrating the wall"."""
    cues = [[w for w in bag.cues if w.kind == "negation"] for bag in bags]
    if bool(cues[0]) == bool(cues[1]):
        return None
    side = 1 if cues[1] else 0
    mine = bags[side].touched or bags[side].around
    theirs = facing[1 - side][:_FEW]
    for own in mine[:_FEW]:
        for word in own.fact.words:
            if not (word.negated and own.changed) or word.kind not in (
                "finding",
                "quality",
                "unknown",
            ):
                continue
            if word.group == "generic" or any(holds(s.fact, word) for s in theirs):
                continue
            for other in theirs:
                rivals = [w for w in other.fact.words if w.name == word.name and not w.negated]
                rivals = rivals or [
                    w
                    for s, w in bags[1 - side].words[:_FEW]
                    if s is other
                    and w.name in word.concept.resembles
                    and not w.negated
                    and not any(holds(k.fact, w) for k in facing[side][:_FEW])
                ]
                if rivals and other.changed and other.fact.role != "normal":
                    return side, Note("denied", own, [word], other, rivals, 0.6)
    rest = [
        [w.name for w in bag.cues if w.kind != "negation"] + [w.name for _, w in bag.words]
        for bag in bags
    ]
    idle = mine and (
        mine[0].changed
        or not (bags[side].words or any(w.negated for s in mine for w in s.fact.words))
    )
    if (
        idle
        and theirs
        and rest[0] == rest[1]
        and mine[0].fact.role != "boilerplate"
        and any(s.fact.role != "normal" for s in (mine[0], theirs[0]))
    ):
        return side, Note("flipped", mine[0], cues[side], None, [], 0.6)
    return None
