"""Check each changed fact of one report against the whole of the other."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from sqator.facts.attributes import compare_attributes, conflict, site_kind
from sqator.facts.clauses import Fact
from sqator.facts.matching import competes, denied_words, denies, holds, likeness, opposed, reports, resembles
from sqator.facts.notes import Note
from sqator.facts.places import parting, related
from sqator.facts.reports import Report, Stated
from sqator.facts.words import Word
from sqator.records import Range

_CROWD = 30  # facts of one sentence that are considered


class Comparison:
    """One direction. `ranges` and `opposite` are the spans' ranges in `own` and in `other`."""

    def __init__(self, own: Report, other: Report, ranges: list[Range], opposite: list[Range]):
        self.own, self.other = own, other
        self.ranges, self.opposite = ranges, opposite
        self._starts = [start for start, _ in ranges]
        self._ends = [end for _, end in ranges]
        self.moved: dict[Stated, list[Stated]] = {}
        for start, end in ranges:
            for stated in own.around(start, end):
                signature = stated.fact.signature
                stated.changed = own.signatures[signature] > other.signatures[signature]

    def spans_at(self, start: int, end: int) -> range:
        """The spans that overlap a range, or are a point strictly inside it."""
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def project(self, start: int, end: int) -> Range:
        """The stretch of the other report that stands where a range does."""
        first, after = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < len(self.ranges) and self._starts[first] <= start:
            start = self.opposite[first][0]
        elif first:
            start += self.opposite[first - 1][1] - self._ends[first - 1]
        if after:
            end = self.opposite[after - 1][1] + max(0, end - self._ends[after - 1])
        return start, end

    def restatements(self, stated: Stated) -> list[Stated]:
        """The edited facts of the other report that say much the same, wherever they stand."""
        if stated not in self.moved:
            fact = stated.fact
            topic = fact.heads or denied_words(fact) or fact.place.organs or fact.words
            near = self.project(stated.start, stated.end)[0]
            self.moved[stated] = [
                s
                for s in dict.fromkeys(self.other.mentioning(topic, near))
                if s.changed and _restates(s.fact, fact) and not parting(s.fact.place, fact.place)
            ]
        return self.moved[stated]

    def notes(self, back: "Comparison") -> Iterator[Note]:
        for stated in self.own.stated:
            if stated.changed and stated.fact.role != "boilerplate":
                yield from _Check(self, back, stated).notes()


def _restates(other: Fact, fact: Fact) -> bool:
    if fact.role == "abnormal":
        return reports(other, fact.heads) == 2
    if denied := denied_words(fact):
        return any(holds(other, word) for word in denied)
    return other.role == fact.role


class _Check:
    """The comparison of one fact."""

    def __init__(self, way: Comparison, back: Comparison, own: Stated) -> None:
        self.own, self.fact, self.other, self.back = own, own.fact, way.other, back
        self.start, self.end = way.project(own.start, own.end)
        self.nearby = self.other.around(self.start, self.end)[:_CROWD]
        self.aligned = [
            s for s in self.nearby if s.changed and s.start < self.end and self.start < s.end
        ]
        self.kin = [s for s in way.own.around(own.start, own.end)[:_CROWD] if s is not own]

    def notes(self) -> Iterator[Note]:
        if self.fact.role == "abnormal":
            yield from self._finding()
        elif self.fact.role == "advice":
            yield from self._advice()
        elif self.fact.role == "fragment":
            yield from self._fragment()
        else:
            yield from self._normal()
        if self.fact.role != "advice":
            yield from self._denials()

    def _pool(self, words: list[Word]) -> list[Stated]:
        return list(dict.fromkeys(self.nearby + self.other.mentioning(words, self.start)))

    def _together(self, other: Stated) -> bool:
        """A place that was only carried over is the lender's to check, if both stand here."""
        lent = self.fact.inherited or other.fact.inherited
        return (lent and other in self.aligned) or not parting(self.fact.place, other.fact.place)

    def _best(self, candidates: list[Stated]) -> Stated:
        def fitness(s: Stated) -> float:
            return likeness(self.fact, s.fact) + 0.25 * (s in self.aligned) + 0.5 * s.changed

        return max(candidates, key=fitness) if len(candidates) > 1 else candidates[0]

    def _unclaimed(self, other: Stated) -> bool:
        """Whether no neighbour of this fact, or other edited fact, is the better counterpart."""
        if any(s is not self.own for s in self.back.restatements(other)):
            return False
        kin = [s.fact for s in self.kin if not parting(s.fact.place, other.fact.place)]
        return not any(_restates(fact, other.fact) for fact in kin if other.fact.heads)

    def _finding(self) -> Iterator[Note]:
        own, heads = self.own, self.fact.heads
        same = {s: n for s in self._pool(heads) if (n := reports(s.fact, heads))}
        same = {s: n for s, n in same.items() if s in self.aligned or not opposed(self.fact, s.fact)}
        partners = [s for s in same if self._together(s)]
        exact = [s for s in partners if same[s] == 2]
        if not any(s.changed for s in exact):
            twins = [s for s in same if s.changed and s not in partners]
            far = [s for s in twins if not partners and likeness(self.fact, s.fact) > 0.55]
            twins = [s for s in twins if (s in self.aligned or s in far) and self._unclaimed(s)]
            if twins and not any(s in self.aligned for s in partners):
                yield self._misplaced(self._best(twins))
                return
        if not exact and (replaced := self._replaced()):
            yield replaced
        elif exact or any(s in self.aligned or self._covers(s) for s in partners):
            if not exact:
                yield Note("narrower", own, heads, partners[0])
            yield from self._attributes(self._best(exact or partners), partners)
        elif alike := [s for s in self._counterparts() if resembles(self.fact, s.fact)]:
            yield Note("resembles", own, heads, alike[0])
            yield from self._attributes(self._best(alike), alike)
        else:
            yield from self._absent(bool(same))

    def _covers(self, other: Stated) -> bool:
        """A tumour elsewhere in the report covers "mass" here, but not the other way round."""
        names = {name for word in other.fact.words for name in word.concept.lineage}
        return any(h.name in names or h.kind != "finding" for h in self.fact.heads)

    def _attributes(self, best: Stated, partners: list[Stated]) -> Iterator[Note]:
        around = self.other.around(best.start, best.end)[:_CROWD] + self.nearby
        company = [s for s in dict.fromkeys(around) if s is not best and self._together(s)]
        kin = [s for s in self.kin if s.fact.inherited or not parting(s.fact.place, best.fact.place)]
        kin += [s for s in self.back.restatements(best) if s is not self.own]
        notes = list(compare_attributes(self.own, best, partners, company, kin))
        yield from notes
        if not best.changed:
            yield from self._leaning(best, [w for n in notes if n.kind.startswith("extra") for w in n.words])

    def _leaning(self, best: Stated, extra: list[Word]) -> Iterator[Note]:
        """A fact that only an unedited one supports is a repeat, if it adds nothing to it."""
        yield Note("far_partner", self.own, [], best)
        organs = [w for w in self.fact.place.organs if w in self.fact.words]
        mentions = self._pool(extra + organs)
        there = [s.fact for s in mentions if s.fact.role == "abnormal" and self._together(s)]
        if new := [w for w in extra if not any(holds(fact, w) for fact in there)]:
            yield Note("far_extra", self.own, new, weight=len(new) / 2)
        known = {n for fact in there for w in fact.place.words for n in w.concept.lineage}
        unseen = any(w.name not in known and known.isdisjoint(w.concept.resembles) for w in organs)
        if unseen or (new and any(cue.kind == "marker" for cue in self.fact.cues)):
            yield Note("absent_place", self.own, self.fact.words, weight=0.6)

    def _counterparts(self) -> list[Stated]:
        """Abnormal facts that stand in this one's place and that nothing else accounts for."""
        found = [s for s in self.aligned if s.fact.role == "abnormal" and self._together(s)]
        return [s for s in found if self._unclaimed(s)]

    def _replaced(self) -> Note | None:
        heads = self.fact.heads
        for other in self._counterparts():
            if not reports(other.fact, heads):
                rivals = [w for w in other.fact.words if not holds(self.fact, w)]
                if rivals := [w for w in rivals if any(competes(h, w) for h in heads)]:
                    kind = conflict(heads[0], rivals[0])
                    if kind == "denied" or heads[0].kind == "anatomy":
                        return None
                    alike = rivals[0].name in heads[0].concept.resembles
                    return Note(kind, self.own, heads, other, rivals, 0.5 if alike else 1)
        return None

    def _misplaced(self, twin: Stated) -> Note:
        ours, theirs = self.fact.place, twin.fact.place
        weight = 1 if twin in self.aligned else 0.7
        if parting(ours, theirs) == "side":
            words, rivals = ([w for w in p.words if w.kind == "side"] for p in (ours, theirs))
            return Note("side", self.own, words, twin, rivals, weight)
        words, rivals = (
            [w for w in a.words if w.kind != "side" and not any(related(w, v) for v in b.words)]
            for a, b in ((ours, theirs), (theirs, ours))
        )
        sites = [[w for w in side if w.kind == "anatomy"] for side in (words, rivals)]
        kind = site_kind(sites[0][-1], sites[1][-1]) if all(sites) else "position"
        if words and all(word.group == "direction" for word in words):
            kind = "side"
        return Note(kind, self.own, words, twin, rivals, weight)

    def _absent(self, elsewhere: bool) -> Iterator[Note]:
        own, fact, head = self.own, self.fact, self.fact.heads[0]
        there = [s for s in self._pool(fact.place.organs) if self._together(s)]
        there = [s for s in there if s in self.nearby or s.fact.place.organs]
        abnormal = [s for s in there if s.fact.role == "abnormal"]
        vague = head.group == "generic" or head.kind == "anatomy"
        if head.group == "generic" and abnormal:
            yield Note("resembles", own, fact.heads, abnormal[0])
            yield from self._attributes(self._best(abnormal), abnormal)
            return
        kind = "vague" if vague else head.kind.replace("normal", "quality")
        if kind == "quality" and not any("telling" in h.concept.tags for h in fact.heads):
            kind = "shape"
        told = [word for word in fact.words if not word.negated or word in fact.heads]
        calm = [s for s in self.aligned if s.fact.role == "normal" and self._unclaimed(s)]
        normal = self._best(calm) if calm else None
        if unlike := self._counterparts():
            yield Note("unlike", own, fact.heads, unlike[0], unlike[0].fact.heads)
        else:
            yield Note(f"absent_{kind}", own, told, normal, normal.fact.words if normal else [])
        hints = {
            "incidental": head.group == "incidental" or "context" in head.concept.tags,
            "calm": any(w.kind == "normal" or "healthy" in w.concept.tags for w in told),
            "follow_on": fact.inherited,
            "place_abnormal": bool(abnormal),
            "resembles": any(resembles(fact, s.fact) for s in abnormal),
            "place_normal": any(s.fact.role == "normal" and s.changed for s in there),
            "elsewhere": elsewhere,
            "closest": 2 * max((likeness(fact, s.fact) for s in abnormal), default=0),
            "repeated": self._repeated(),
            "in_one_sentence": self._in_one_sentence(told),
            "contradicted": any(self._contradicts(s) for s in there),
            "measured": any(w.kind in ("size", "degree", "count", "side") for w in told),
        }
        yield from (Note(hint, own, fact.heads, weight=n) for hint, n in hints.items() if n)

    def _in_one_sentence(self, words: list[Word]) -> float:
        """How much of the fact one edited sentence says, in case it was only grouped otherwise."""
        edited = [s for s in self._pool(self.fact.heads) if s.changed][:8]
        shares = [0.0]
        for stated in {s.base: s for s in edited}.values():
            facts = [s.fact for s in self.other.around(stated.start, stated.end)]
            if any(holds(fact, head) for fact in facts for head in self.fact.heads):
                shares.append(sum(any(holds(f, w) for f in facts) for w in words) / len(words))
        return 2 * max(shares) ** 2

    def _contradicts(self, other: Stated) -> bool:
        """Whether an edited statement of normality is about this very place."""
        ours, theirs = self.fact.place.organs, other.fact.place.organs
        if not (other.changed and other.fact.role == "normal" and ours and theirs):
            return False
        denied = denied_words(other.fact)
        if denied and not any(holds(self.fact, replace(w, negated=False)) for w in denied):
            return False
        return not self.back.restatements(other)

    def _repeated(self) -> bool:
        """A finding that is really missed tends to be missing from both sections."""
        mentions = self.back.other.mentioning(self.fact.heads, self.own.start)
        return any(
            s.changed and s.base != self.own.base and not parting(s.fact.place, self.fact.place)
            for s in mentions
            if s.fact.role == "abnormal"
        )

    def _denials(self) -> Iterator[Note]:
        """A denial or a statement of normality matters only if the other report disagrees."""
        own, fact = self.own, self.fact
        denied = denied_words(fact)
        if fact.role == "abnormal":  # its denials may only have moved to the next clause
            denied = [w for w in denied if not any(holds(s.fact, w) for s in self.nearby)]
        opposed = [s for s in self._pool(denied) if s.fact.role == "abnormal" and self._together(s)]
        notes = [note for other in opposed if (note := self._denial(denied, other))]
        if notes:
            yield max(notes, key=lambda note: (note.kind == "denied", note.weight))

    def _normal(self) -> Iterator[Note]:
        own, fact = self.own, self.fact
        calm = [s for s in self.aligned if s.fact.role == "normal"]
        for other in () if calm else self._counterparts()[:1]:
            yield Note("normal_replaced", own, fact.words, other, other.fact.heads, 0.4)
        if calm and any(w.kind in ("size", "change") for w in fact.words):
            notes = self._attributes(self._best(calm), calm)
            yield from (note for note in notes if note.kind in ("size", "size_ratio", "change"))
        if len(calm) == 1 and parting(fact.place, calm[0].fact.place) == "side":
            other = calm[0]
            if likeness(fact, other.fact) > 0.5 and self._unclaimed(other):
                sides = fact.of_kind("side"), other.fact.of_kind("side")
                yield Note("side_normal", own, sides[0], other, sides[1], 0.6)

    def _denial(self, denied: list[Word], other: Stated) -> Note | None:
        rivals = [w for w in other.fact.words if any(denies(d, w) for d in denied)]
        words = [d for d in denied if any(denies(d, w) for w in rivals)]
        if not rivals:
            return None
        # If this report asserts it too, at the same place, the denial is of something else.
        also = self.back.restatements(other) + self.kin if other.changed else []
        also = [s for s in also if s is not self.own and reports(s.fact, rivals)]
        if any(not parting(s.fact.place, self.fact.place) for s in also):
            return None
        central = any(w in other.fact.heads and w.kind != "unknown" for w in rivals)
        flatly = self._flatly(other, words) and rivals[0].kind != "unknown"
        if (central and other in self.aligned) or (flatly and other.changed) or (flatly and central):
            named = all(w.name in other.fact.names for w in self.fact.place.organs)
            weight = 1 if other.changed and flatly and (named or not also) else 0.6
            return Note("denied", self.own, words, other, rivals, weight)
        return Note("denies_loosely", self.own, words, other, rivals, 0.5 + 0.5 * other.changed)

    def _flatly(self, other: Stated, denied: list[Word]) -> bool:
        """Whether a denial is of the very finding, and not of "other" or "large" or "new" ones."""
        fact = self.fact
        qualifiers = [
            w
            for w in fact.words
            if w.negated and w.kind in ("quality", "degree", "change", "finding")
            if w.group != "generic" and not holds(other.fact, replace(w, negated=False))
        ]
        if qualifiers or any(cue.kind == "marker" for cue in fact.cues):
            return False
        if other in self.aligned:
            return True
        placed = other.changed or (bool(fact.place.organs) and bool(other.fact.place.organs))
        repeated = any(holds(s.fact, denied[0]) and self._together(s) for s in self._pool(denied))
        return placed and not repeated

    def _advice(self) -> Iterator[Note]:
        pool = [s for s in self._pool(self.fact.words) if s.fact.role == "advice"]
        edited = [s for s in pool if s in self.aligned]
        lost = [w for w in self.fact.words if not any(holds(s.fact, w) for s in pool)]
        rivals = [w for s in edited for w in s.fact.heads if not holds(self.fact, w)]
        if specific := [w for w in lost if w in self.fact.heads]:
            known = any(word.kind != "unknown" for word in specific)
            weight = 1 if known and (rivals or specific == self.fact.heads) else 0.5
            yield Note("advice", self.own, specific, next(iter(edited), None), rivals, weight)
        elif lost:
            told = any(w.group != "generic" for w in lost)
            yield Note("vague_advice", self.own, lost, weight=1 + told)

    def _fragment(self) -> Iterator[Note]:
        """Attributes with no finding of their own: "It measures 8 mm"."""
        alike = [s for s in self.aligned if s.fact.role in ("fragment", "abnormal")]
        alike = [s for s in alike if self._unclaimed(s) or likeness(self.fact, s.fact) > 0.3]
        if alike:
            yield from self._attributes(self._best(alike), alike)
            return
        pool = self._pool(self.fact.words)
        if lost := [w for w in self.fact.words if not any(holds(s.fact, w) for s in pool)]:
            yield Note("fragment", self.own, lost, weight=min(2, len(lost) / 2))
