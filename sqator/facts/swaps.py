"""What a span plainly replaces, read off the span itself in case the facts were paired wrongly."""

from collections import Counter

from sqator.facts.attributes import conflict
from sqator.facts.bags import Bag, Bags, Held, unmatched
from sqator.facts.compare import Comparison, Ways
from sqator.facts.matching import competes, held, holds, likeness, opposed, overlap
from sqator.facts.notes import CATEGORY, DRAFT, FINAL, Note, Noted
from sqator.facts.places import BOTH, LEFT, RIGHT, SIDES
from sqator.facts.reports import Report, Stated
from sqator.facts.roles import Fact
from sqator.facts.words import HEADS, Word

_FEW = 12  # words or facts; a longer span is no plain swap
_SIDES = SIDES | {"leftward": LEFT, "rightward": RIGHT}


def read_swaps(ways: Ways, bags: Bags, notes: list[Noted]) -> tuple[list[Noted], bool]:
    """A span's notes with what it swaps, and whether that is a side beyond doubt."""
    if swap := _swapped_side(ways, bags):
        certain = swap.weight == 1
        if certain:  # the finding is on the wrong side, so it is not also missed
            pair = swap.stated, swap.other
            notes = [
                (version, note)
                for version, note in notes
                if not (note.stated in pair and CATEGORY.get(note.kind) == "missed")
            ]
        return [(DRAFT, swap), *notes], certain
    explained = any(note.kind in CATEGORY for _, note in notes)
    if not explained and (noted := _swapped_word(bags) or _swapped_negation(ways, bags)):
        return [*notes, noted], False
    return notes, False


def _swapped_side(ways: Ways, bags: Bags) -> Note | None:
    """One side for another, on a fact that is otherwise much the same."""
    if not (found := _exchanged_sides(bags)):
        return None
    (own, word), (other, rival) = found
    a, b = own.fact, other.fact
    if all(w.kind in ("side", "unknown") for w in a.words + a.place.words):
        return None
    ours, theirs = _SIDES[word.name], _SIDES[rival.name]
    if _kept(ways[DRAFT], own, other, ours & ~theirs):
        return None
    if _kept(ways[FINAL], other, own, theirs & ~ours) or "boilerplate" in (a.role, b.role):
        return None
    old, new = ({w.name for _, w in bag.words} - _SIDES.keys() for bag in bags)
    reworded = old != new
    if reworded and BOTH in (ours, theirs):
        version, one_sided = (FINAL, other) if ours == BOTH else (DRAFT, own)
        if _told_apart(ways[version].own, one_sided):
            return None
    flowless = any(w.negated and w.name == "blood flow signal" for w in a.words)
    if a.role == b.role == "normal" and not flowless:  # "no flow" is bad news
        return Note("side_normal", own, [word], other, [rival], 0.6)
    # "Left wider than right" is "right narrower than left".
    doubtful = a.role != b.role or (reworded and a.role == "fragment") or opposed(a, b)
    return Note("side", own, [word], other, [rival], 0.6 if doubtful else 1)


def _exchanged_sides(bags: Bags) -> tuple[Held, Held] | None:
    """The side that a span takes from its sentence, and the one that it gives it.

    Where "left A, right B" becomes "right A, left B" the sentence loses no side. Then the facts
    alone are counted, and must be nearly the same.
    """
    old, new = ([(s, w) for s, w in bag.words if w.name in _SIDES and s.changed] for bag in bags)
    if not (old and new):
        return None
    scopes = (bags[DRAFT].around, bags[FINAL].around, 0.4), ([old[0][0]], [new[0][0]], 0.75)
    for ours, theirs, least in scopes:
        before, after = _count_sides(ours), _count_sides(theirs)
        lost, gained = before - after, after - before
        taken = next((held for held in old if _SIDES[held[1].name] in lost), None)
        given = next((held for held in new if _SIDES[held[1].name] in gained), None)
        if taken and given and len(lost) == len(gained) == 1:
            return (taken, given) if _shared(taken[0].fact, given[0].fact) >= least else None
    return None


def _count_sides(facts: list[Stated]) -> Counter[int]:
    return Counter(_SIDES[w.name] for s in facts for w in s.fact.words if w.name in _SIDES)


def _shared(a: Fact, b: Fact) -> float:
    return overlap(a.names - _SIDES.keys(), b.names - _SIDES.keys())


def _kept(way: Comparison, own: Stated, other: Stated, sides: int) -> bool:
    """Whether another edited fact, about as alike, has the side that seems lost: it only moved."""
    least = _shared(own.fact, other.fact) - 0.3
    return any(
        s is not other and s.fact.place.sides & sides and _shared(own.fact, s.fact) >= least
        for s in way.restatements(own)
    )


def _told_apart(report: Report, one_sided: Stated) -> bool:
    """Whether "both lungs" was rewritten as "the left lung" here and "the right" elsewhere."""
    fact = one_sided.fact
    return any(
        s.changed and s.fact.role == fact.role and s.fact.place.sides & ~fact.place.sides
        for s in report.mentioning(fact.place.organs or fact.heads, one_sided.start)
    )


def _swapped_word(bags: Bags) -> Noted | None:
    """A word for one that excludes it: "larger" for "smaller", "toward" for "away from"."""
    lost, gained = unmatched(_telling(bags[DRAFT]), _telling(bags[FINAL]))
    if len(lost) + len(gained) > 4:
        return None
    alone = len(lost) == len(gained) == 1
    for own, word in lost:
        for other, rival in gained:
            a, b = own.fact, other.fact
            if word.kind == "side" or rival.name in word.concept.resembles:
                continue
            if a.role == b.role == "normal" and word.kind not in ("size", "change"):
                continue
            # A word that the other fact has too may only have moved, unless it is all the edit.
            moved = holds(b, word) + holds(a, rival) > alone
            if competes(word, rival) and not moved and likeness(a, b) >= 0.5:
                return DRAFT, Note(_conflict(word, rival), own, [word], other, [rival], 0.6)
    return None


def _telling(bag: Bag) -> list[Held]:
    words = [(s, w) for s, w in bag.words[:_FEW] if s.changed]
    relations = [w for w in bag.cues[:_FEW] if w.group == "relation"]
    holder = (bag.touched or bag.around)[:1]
    return words + [(s, w) for s in holder for w in relations if s.fact.role != "boilerplate"]


def _conflict(word: Word, rival: Word) -> str:
    if "relation" in (word.group, rival.group):
        return "relation"
    return "opposite" if word.group == rival.group == "level" else conflict(word, rival)


def _swapped_negation(ways: Ways, bags: Bags) -> Noted | None:
    """A negation that one version has, of words that both have."""
    if bool(bags[DRAFT].negations) == bool(bags[FINAL].negations):
        return None
    version = FINAL if bags[FINAL].negations else DRAFT
    denying, stating = bags[version], bags[1 - version]
    ours = ways[version].own.around(denying.start - 1, denying.end + 1)[:_FEW]
    theirs = ways[version].other.around(stating.start - 1, stating.end + 1)[:_FEW]
    note = _denied_word(denying, stating, ours, theirs) or _bare_negation(denying, stating, theirs)
    return (version, note) if note else None


def _denied_word(
    denying: Bag, stating: Bag, ours: list[Stated], theirs: list[Stated]
) -> Note | None:
    """ "No calcification" against "calcification", or against its look: "echogenic foci"."""
    edited = [s for s in (denying.touched or denying.around)[:_FEW] if s.changed]
    denied = [(s, w) for s in edited for w in s.fact.words if w.negated and w.kind in HEADS]
    for own, word in denied:
        if word.group == "generic" or held(word, theirs):
            continue
        alike = [(s, w) for s, w in stating.words[:_FEW] if w.name in word.concept.resembles]
        alike = [(s, w) for s, w in alike if not (w.negated or held(w, ours))]
        for other in theirs:
            rivals = [w for w in other.fact.words if w.name == word.name and not w.negated]
            rivals = rivals or [w for s, w in alike if s is other]
            if rivals and other.changed and other.fact.role != "normal":
                return Note("denied", own, [word], other, rivals, 0.6)
    return None


def _bare_negation(denying: Bag, stating: Bag, theirs: list[Stated]) -> Note | None:
    """The negation is all the edit, and denies no finding: "does (not) reach the stomach"."""
    ours = denying.touched or denying.around
    old, new = (
        [w.name for w in bag.cues if w.kind != "negation"] + [w.name for _, w in bag.words]
        for bag in (denying, stating)
    )
    if old != new or not (ours and theirs):
        return None
    own, other = ours[0], theirs[0]
    # An unchanged fact may have absorbed it: "not smooth" is "irregular".
    absorbed = denying.words or any(w.negated for s in ours for w in s.fact.words)
    if (absorbed and not own.changed) or own.fact.role == "boilerplate":
        return None
    if own.fact.role == other.fact.role == "normal":
        return None
    return Note("flipped", own, denying.negations, other, [], 0.6)
