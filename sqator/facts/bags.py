"""Which concepts a span loses, whatever the parse: evidence that survives a wrong grouping."""

from dataclasses import dataclass, field

from sqator.facts.compare import Comparison
from sqator.facts.matching import agrees, competes
from sqator.facts.reports import Stated
from sqator.facts.words import Word

_LONGEST = 200  # words that are looked for, since a span may be as long as a report

Held = tuple[Stated, Word]


@dataclass(slots=True, repr=False)
class Bag:
    """One side of a span."""

    start: int
    end: int
    around: list[Stated]  # the facts of its sentences
    touched: list[Stated] = field(default_factory=list)  # facts that the span overlaps
    moved: bool = False  # all of them are restated elsewhere, so the alignment means nothing
    words: list[Held] = field(default_factory=list)
    cues: list[Word] = field(default_factory=list)
    lost: list[Held] = field(default_factory=list)  # not in the facing sentences
    gone: list[Held] = field(default_factory=list)  # nowhere in the other report

    def covers(self, stated: Stated, word: Word) -> bool:
        start, end = stated.range_of(word)
        return self.start < end and start < self.end

    def borders(self, stated: Stated) -> bool:
        """Whether a fact is in one of the span's sentences."""
        return bool(self.around) and self.around[0].base <= stated.base <= self.around[-1].base

    @property
    def negations(self) -> list[Word]:
        return [cue for cue in self.cues if cue.kind == "negation"]


Bags = tuple[Bag, Bag]


def fill_bag(way: Comparison, index: int) -> Bag:
    start, end = way.ranges[index]
    bag = Bag(start, end, way.own.around(start, end))
    for stated in bag.around:
        fact, first, last = stated.fact, start - stated.base, end - stated.base
        if fact.cues:
            bag.cues += [w for w in fact.cues if first < w.end and w.start < last]
        if stated.start < end and start < stated.end:
            bag.touched.append(stated)
            bag.words += [(stated, w) for w in fact.words if first < w.end and w.start < last]
    if bag.words:
        _look_for_words(way, bag)
    return bag


def _look_for_words(way: Comparison, bag: Bag) -> None:
    near = way.project(bag.touched[0].start, bag.touched[-1].end)
    opposite = way.other.around(*near)
    restated = [way.restatements(stated) for stated in bag.touched if stated.changed]
    here = set(opposite)
    bag.moved = bool(restated) and not any(map(here.issuperset, restated))
    facts = dict.fromkeys(s.fact for group in (opposite, *restated) for s in group)
    facing = {(w.name, w.negated): w for fact in facts for w in fact.words}
    for stated, word in bag.words[:_LONGEST]:
        if (word.name, word.negated) in facing or any(agrees(word, w) for w in facing.values()):
            continue
        bag.lost.append((stated, word))
        if stated.fact.role == "abnormal" and stated.changed:
            mentions = way.other.mentioning([word], near[0])
            if not any(agrees(word, w) for s in mentions for w in s.fact.words):
                bag.gone.append((stated, word))


def unmatched(old: list[Held], new: list[Held]) -> tuple[list[Held], list[Held]]:
    """The words of each list that agree with none of the other."""
    return (
        [(s, a) for s, a in old if not any(agrees(a, b) for _, b in new)],
        [(s, b) for s, b in new if not any(agrees(a, b) for _, a in old)],
    )


def exchanged(bags: Bags) -> bool:
    """Whether the span itself puts a word in the place of one that excludes it."""
    lost, gained = unmatched(bags[0].words[:12], bags[1].words[:12])
    return len(lost) + len(gained) < 5 and any(competes(a, b) for _, a in lost for _, b in gained)
