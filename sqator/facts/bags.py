"""Which concepts a span loses, whatever the parse: evidence that survives a wrong grouping."""

from dataclasses import dataclass, field

from sqator.facts.compare import Comparison
from sqator.facts.matching import agrees, competes
from sqator.facts.reports import Stated
from sqator.facts.words import Word

SLOTS = (
    *("side", "anatomy", "position", "finding", "quality"),
    *("size", "degree", "certainty", "change", "unknown"),
)
ROLES = ("abnormal", "normal", "advice", "boilerplate", "fragment")
_LONGEST = 200


@dataclass(slots=True, repr=False)
class Bag:
    """One side of a span."""

    around: list[Stated]  # the facts of its sentence
    touched: list[Stated] = field(default_factory=list)  # facts that the span overlaps
    moved: bool = False  # all of them are restated elsewhere, so the alignment means nothing
    words: list[tuple[Stated, Word]] = field(default_factory=list)
    cues: list[Word] = field(default_factory=list)
    lost: list[tuple[Stated, Word]] = field(default_factory=list)  # not in the facing sentences
    gone: list[tuple[Stated, Word]] = field(default_factory=list)  # nowhere in the other report


def fill_bag(comparison: Comparison, index: int) -> Bag:
    start, end = comparison.ranges[index]
    bag = Bag(comparison.own.around(start, end))
    for stated in bag.around:
        first, last = start - stated.base, end - stated.base
        bag.cues += [w for w in stated.fact.cues if first < w.end and w.start < last]
        if stated.start < end and start < stated.end:
            bag.touched.append(stated)
            bag.words += [
                (stated, w) for w in stated.fact.words if first < w.end and w.start < last
            ]
    if not bag.words:
        return bag
    other = comparison.other
    near = comparison.project(bag.touched[0].start, bag.touched[-1].end)
    moved = [s for stated in bag.touched if stated.changed for s in comparison.restatements(stated)]
    opposite = other.around(*near)
    bag.moved = all(
        not stated.changed or not set(comparison.restatements(stated)).issubset(opposite)
        for stated in bag.touched
    ) and bool(moved)
    # Each concept is tried once, since a span may be as long as a report.
    facing = {_key(w): w for s in opposite + moved for w in s.fact.words}
    for stated, word in bag.words[:_LONGEST]:
        if _key(word) in facing or any(agrees(word, w) for w in facing.values()):
            continue
        bag.lost.append((stated, word))
        if stated.fact.role == "abnormal" and stated.changed:
            mentions = other.mentioning([word], near[0])
            if not any(agrees(word, w) for s in mentions for w in s.fact.words):
                bag.gone.append((stated, word))
    return bag


def _key(word: Word) -> tuple[str, bool]:
    return word.name, word.negated


def exchanged(bags: tuple[Bag, Bag]) -> bool:
    """Whether the span itself puts a word in the place of one that excludes it."""
    old, new = ([word for _, word in bag.words[:12]] for bag in bags)
    lost = [a for a in old if not any(agrees(a, b) for b in new)]
    gained = [b for b in new if not any(agrees(a, b) for a in old)]
    return len(lost) + len(gained) < 5 and any(competes(a, b) for a in lost for b in gained)


def by_slot(found: list[tuple[Stated, Word]]) -> dict[str, float]:
    """Count the words of findings by kind. Two Chinese characters make an unknown word."""
    counts: dict[str, float] = {}
    for stated, word in found:
        if stated.fact.role in ("abnormal", "fragment") and word.group != "generic":
            if "neutral" in word.concept.tags:
                continue
            kind = "size" if word.kind == "count" else word.kind
            half = kind == "unknown" and not word.name.isascii()
            counts[kind] = counts.get(kind, 0) + (0.5 if half else 1)
    return counts
