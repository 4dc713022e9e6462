"""Compare the attributes of a finding that both reports state."""

from collections.abc import Iterator
from itertools import pairwise
from math import log

from sqator.facts.compare import Outlook
from sqator.facts.matching import RANK_GAP, agrees, certainty, competes, held, holds, likeness
from sqator.facts.notes import CATEGORY, HINTS, Note
from sqator.facts.places import BOTH, parting, related
from sqator.facts.reports import Stated
from sqator.facts.words import HEADS, Word

_TIED = ("degree", "change", "count")  # a neighbouring fact cannot stand in for these
_FEW = 8


def compare_attributes(view: Outlook, partners: list[Stated], best: Stated) -> Iterator[Note]:
    """`partners` state the same finding in the other report; `best` is the likeliest of them."""
    pair = _Pair(view, partners, best)
    yield from pair.sides()
    yield from pair.hedges()
    yield from pair.sizes()
    for word in view.fact.words:
        if word.kind in ("anatomy", "position"):
            note = pair.site(word)
        elif word.kind not in ("side", "certainty", "size"):
            note = pair.attribute(word)
        else:
            continue
        if note:
            yield note
    yield from pair.descriptions()


class _Pair:
    """Two statements of one finding. A rewording may move an attribute to a neighbour of either."""

    def __init__(self, view: Outlook, partners: list[Stated], best: Stated) -> None:
        self.view, self.own, self.best = view, view.own, best
        self.ours, self.theirs = view.fact, best.fact
        around = dict.fromkeys(view.other.around(best.start, best.end) + view.nearby)
        company = [s for s in around if s is not best and view.together(s)]
        if len(company) + len(partners) > _FEW:
            company = sorted(company, key=lambda s: abs(s.start - best.start))[:_FEW]
            partners = sorted(partners, key=lambda s: -likeness(view.fact, s.fact))[:_FEW]
        self.partners, self.company = partners, company  # `company` are their neighbours
        # Our neighbours, and our other statements of the finding.
        self.kin = [
            s for s in view.kin if s.fact.inherited or not parting(s.fact.place, best.fact.place)
        ]
        self.kin += [s for s in view.back.restatements(best) if s is not view.own]
        self.free = [w for w in best.fact.words if not holds(view.fact, w)]  # what only they say
        # What was not edited may be a second attribute rather than a replaced one.
        self.sureness = 1 if best.changed else 0.5

    def _note(self, kind: str, words: list[Word], rivals: list[Word], weight: float = 1) -> Note:
        return Note(kind, self.own, words, self.best, rivals, weight)

    def sides(self) -> Iterator[Note]:
        """Every side must be covered. An edit of one section is not excused by the other."""
        best, ours, theirs = self.best, self.ours.of_kind("side"), self.theirs.of_kind("side")
        if not ours:
            return
        close = [p for p in self.partners if p.changed or p.base == best.base or not best.changed]
        covered = 0
        for partner in close:
            covered |= partner.fact.place.sides
        uncovered = [word for word in ours if word.sides & ~covered]
        if not self.theirs.place.sides:
            if self.ours.place.sides & ~covered:
                yield self._note("extra_side", ours, [])
        elif lost := uncovered or _crossed(self.own, close):
            rivals = [w for w in theirs if w.name not in {word.name for word in lost}] or theirs
            yield self._note("side", lost, rivals, 1 if best.changed and uncovered else 0.7)
        elif best.changed and min(len(ours), len(theirs)) > 1:  # "bilateral, worse on the left"
            lost = [word for word in ours if word.name not in self.theirs.names]
            rivals = [word for word in theirs if word.name not in self.ours.names]
            if lost and rivals:
                yield self._note("side", lost, rivals, 0.6)

    def hedges(self) -> Iterator[Note]:
        """ "Possible" against "probable", or against no hedge at all."""
        if not (hedges := self.ours.of_kind("certainty")):
            return
        rank, rivals = certainty(self.ours), self.theirs.of_kind("certainty")
        if not (gap := abs(rank - certainty(self.theirs))):
            return
        # The hedges of two neighbouring clauses may only have been paired wrongly.
        beside = any(abs(certainty(c.fact) - rank) < RANK_GAP for c in self.company if c.changed)
        if beside and (not rivals or any(k.fact.of_kind("certainty") for k in self.kin)):
            return
        if gap >= 1 and (rivals or self.best.changed):
            yield self._note("certainty", hedges, rivals, 1 if rivals else 0.6)
        yield self._note("hedge_gap" if rivals else "hedge_added", hedges, rivals, gap / 1.5)

    def sizes(self) -> Iterator[Note]:
        """Dimensions are paired off in order of size, since they may be given in any order."""
        sizes = sorted(self.ours.of_kind("size"), key=lambda word: word.value)
        for group in dict.fromkeys(word.group for word in sizes):
            ours = [word for word in sizes if word.group == group]
            theirs = [word for word in self.theirs.of_kind("size") if word.group == group]
            if len(ours) == len(theirs) and self.best.changed:
                pairs = list(zip(ours, sorted(theirs, key=lambda word: word.value), strict=True))
            else:
                ours = [word for word in ours if not held(word, self.partners + self.company)]
                free = [word for word in theirs if word in self.free]
                pairs = [(w, min(free, key=lambda v: abs(v.value - w.value))) for w in ours if free]
                if ours and not free:
                    yield self._note("extra_size", ours, [])
            for word, rival in pairs:
                if not agrees(word, rival):
                    ratio = abs(log((word.value + 0.1) / (rival.value + 0.1)))
                    yield self._note("size", [word], [rival], self.sureness)
                    yield self._note("size_ratio", [word], [rival], min(2, 2 * ratio))

    def site(self, word: Word) -> Note | None:
        """A site or position: it is there, with a partner, with a neighbour, or lost."""
        if _locates(self.best, word, self.own):
            return None
        rivals = [w for w in self.free if competes(word, w)]
        if any(_locates(partner, word) for partner in self.partners):
            swapped = rivals and self.best.changed and not any(held(w, self.kin) for w in rivals)
            return self._note("swapped", [word], rivals) if swapped else None
        # "The brainstem is normal" does not excuse dropping it from a list of infarcts.
        company = [c for c in self.company if not (word.listed and c.fact.role == "normal")]
        if any(_locates(neighbour, word) for neighbour in company):
            return self._with_neighbour(word, rivals)
        return self._lost(word, rivals)

    def attribute(self, word: Word) -> Note | None:
        """Any other word: it is there, with a partner, with a neighbour, or lost."""
        if holds(self.theirs, word):
            return None
        rivals = [w for w in self.free if competes(word, w)]
        if not (rivals and self.best.changed) and held(word, self.partners):
            return None
        if held(word, self.company):
            return self._with_neighbour(word, rivals)
        return self._lost(word, rivals)

    def _with_neighbour(self, word: Word, rivals: list[Word]) -> Note | None:
        """Two findings may have exchanged it: "mild A, severe B" against "severe A, mild B"."""
        if not (rivals and self.best.changed):
            return None
        kind = conflict(word, rivals[0]) if word.kind in _TIED else "swapped"
        return self._note(kind, [word], rivals, 0.6)

    def _lost(self, word: Word, rivals: list[Word]) -> Note | None:
        """A rival has replaced it, or it is extra."""
        if not (rivals := [w for w in rivals if word.kind in _TIED or not held(w, self.kin)]):
            return self._extra(word) if _telling(word) else None
        rival = min(rivals, key=lambda w: (w.group != word.group, not _siblings(word, w)))
        # "The nodule has increased" states a change; "increased markings" a finding.
        trend = word.group == rival.group == "level" and self.ours.heads[:1] != [word]
        kind = "change" if trend else conflict(word, rival)
        return self._note(kind, [word], [rival], self.sureness)

    def _extra(self, word: Word) -> Note:
        """A word with no rival is detail, unless it adds a finding or lengthens a list."""
        if word.kind == "finding" and self._second_finding(word):
            return self._note("absent_beside", [word], [], 0.6)
        shared = [w for w in self.ours.of_kind(word.kind) if holds(self.theirs, w)]
        same_axis = any(w.group == word.group for w in shared)
        if word.kind == "position" and same_axis:  # "upper (and lower) lobes"
            return self._note("site_listed", [word], [])
        if word.group == "shape" and same_axis:  # "patchy (and linear) opacities"
            return self._note("absent_listed", [word], [], 0.5)
        if word in self.ours.place.organs:  # "hepatic (and renal) cysts"
            if word.listed and any(w.listed or "part" not in w.tags for w in shared):
                return self._note("absent_listed", [word], [])
            if any(_siblings(word, w) for w in shared):
                return self._note("site_listed", [word], [])
        if word.kind == "count" and word.value != 1 and self.best.changed and _singular(self.best):
            return self._note("count", [word], self.theirs.heads[:1], 0.6)  # against "a cyst"
        character = word.kind == "unknown" and not word.name.isascii()
        kind = f"extra_{word.kind}"
        return self._note(
            kind if kind in HINTS else "extra_unknown", [word], [], 0.5 if character else 1
        )

    def _second_finding(self, word: Word) -> bool:
        """ "Stent (occluded)": a finding of its own, that the other report has nowhere here."""
        beside = self.best.changed or all("context" in head.tags for head in self.theirs.heads)
        if not beside or word not in self.ours.heads or "context" in word.tags:
            return False
        if not word.concept.resembles.isdisjoint(self.theirs.names):
            return False
        return not held(word, filter(self.view.together, self.view.pool([word])))

    def descriptions(self) -> Iterator[Note]:
        """Each version describes the finding in a way that the other lacks: more than detail."""
        if not self.best.changed:
            return
        rivals = [w for w in self.free if _describes(w) and not held(w, self.kin)]
        lost = [w for w in self.ours.words if rivals and _describes(w)]
        if lost := [w for w in lost if not held(w, [self.best, *self.company])]:
            known = all(any(w.kind != "unknown" for w in words) for words in (lost, rivals))
            yield self._note("both_described" if known else "both_unknown", lost, rivals, 0.4)


def conflict(word: Word, rival: Word) -> str:
    """The kind of note for two words that compete."""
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
        return "finding" if "descriptive" in word.tags | rival.tags else "diagnosis"
    if word.kind == "procedure":
        return "advice"
    kind = "grade" if word.group == "grade" else word.kind
    return kind if kind in CATEGORY else "unlike"


def site_kind(word: Word, rival: Word) -> str:
    if "part" in word.tags:
        return "site_part"
    return "site" if _siblings(word, rival) else "site_far"


def _siblings(a: Word, b: Word) -> bool:
    return bool(a.concept.parent) and a.concept.parent == b.concept.parent


def _locates(other: Stated, word: Word, own: Stated | None = None) -> bool:
    """A wider site stands for a listed one only where an edit put it in its place."""
    for theirs in other.fact.place.words:
        if related(word, theirs):
            wider = theirs.name != word.name and theirs.name in word.concept.lineage
            replaced = own and other.changed and theirs.name not in own.fact.names
            if replaced or not (wider and word.listed):
                return True
    return False


def _telling(word: Word) -> bool:
    """Not "lesion" or "benign", nor a denial, which `denials` checks."""
    if word.kind == "normal":
        return True
    empty = word.group == "generic" or "neutral" in word.tags
    return not empty and (word.kind == "quality" or not word.negated)


def _describes(word: Word) -> bool:
    return (word.kind in HEADS or word.kind == "normal") and _telling(word)


def _singular(stated: Stated) -> bool:
    words = stated.fact.words
    return not stated.fact.of_kind("count") and any(word.article == "a" for word in words[:1])


def _crossed(own: Stated, partners: list[Stated]) -> list[Word]:
    """The side words of sites that are only on the other side: "left frontal, right temporal"."""
    theirs = [w for partner in partners for w in partner.fact.place.words if w.kind != "side"]
    for before, word in pairwise(own.fact.words):
        if word.kind != "side" and word.sides:
            covered = 0
            for other in theirs:
                covered |= (other.sides or BOTH) if related(word, other) else 0
            # A site at the end of a list may belong to all its sides, not just the last.
            if covered and word.sides & ~covered and (before.kind == "side" or word.group):
                return [w for w in own.fact.of_kind("side") if w.sides & word.sides]
    return []
