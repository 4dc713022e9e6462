"""Line two reports' facts up: by position, through the spans, and by content."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from sqator.facts.matching import EXACTLY, denied_words, holds, likeness, reports
from sqator.facts.places import parting
from sqator.facts.reports import Report, Stated
from sqator.facts.roles import Fact
from sqator.facts.words import Word
from sqator.records import Range

_MARGIN = 2  # a span may put a "no" or a full stop just outside the sentence that it changes


class Comparison:
    """One direction. `ranges` and `opposite` are the spans' ranges in `own` and in `other`."""

    def __init__(self, own: Report, other: Report, ranges: list[Range], opposite: list[Range]):
        self.own, self.other = own, other
        self.ranges, self._opposite = ranges, opposite
        self._starts = [start for start, _ in ranges]
        self._ends = [end for _, end in ranges]
        self._restatements: dict[Stated, list[Stated]] = {}
        for start, end in ranges:
            for stated in own.around(start - _MARGIN, end + _MARGIN):
                signature = stated.fact.signature
                stated.changed = own.signatures[signature] > other.signatures[signature]

    def spans_at(self, start: int, end: int) -> range:
        """The spans that overlap a range, or are a point strictly inside it."""
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def project(self, start: int, end: int) -> Range:
        """The stretch of the other report that stands where a range does."""
        first, after = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < len(self.ranges) and self._starts[first] <= start:
            start = self._opposite[first][0]
        elif first:
            start += self._opposite[first - 1][1] - self._ends[first - 1]
        if after:
            end = self._opposite[after - 1][1] + max(0, end - self._ends[after - 1])
        return start, end

    def restatements(self, stated: Stated) -> list[Stated]:
        """The edited facts of the other report that say much the same, wherever they stand."""
        if stated not in self._restatements:
            fact = stated.fact
            topic = fact.heads or denied_words(fact) or fact.place.organs or fact.words
            near = self.project(stated.start, stated.end)[0]
            self._restatements[stated] = [
                s
                for s in self.other.mentioning(topic, near)
                if s.changed and _restates(s.fact, fact) and not parting(s.fact.place, fact.place)
            ]
        return self._restatements[stated]


Ways = tuple[Comparison, Comparison]  # from the draft, and from the final


class Outlook:
    """The other report as seen from one changed fact."""

    def __init__(self, way: Comparison, back: Comparison, own: Stated) -> None:
        self.own, self.fact, self.back = own, own.fact, back
        self.report, self.other = way.own, way.other
        self._start, end = way.project(own.start, own.end)
        kin = [s for s in self.report.around(own.start, own.end) if s is not own]
        self.kin = self.report.closest(kin, own.start)  # the rest of its own sentence
        # The facing sentences, and in them the edited facts that stand where this one does.
        self.nearby = self.other.closest(self.other.around(self._start, end), self._start)
        self.aligned = [
            s for s in self.nearby if s.changed and self._start < s.end and s.start < end
        ]

    def pool(self, words: Iterable[Word]) -> list[Stated]:
        """The facts worth trying: the facing ones, and any that mention the words."""
        return list(dict.fromkeys(self.nearby + self.other.mentioning(words, self._start)))

    def together(self, other: Stated) -> bool:
        """A place that was only carried over is the lender's to check, if both stand here."""
        lent = self.fact.inherited or other.fact.inherited
        return (lent and other in self.aligned) or not parting(self.fact.place, other.fact.place)

    def best(self, candidates: list[Stated]) -> Stated:
        """The likeliest counterpart: alike, edited, and standing here."""

        def fitness(s: Stated) -> float:
            return likeness(self.fact, s.fact) + 0.25 * (s in self.aligned) + 0.5 * s.changed

        return max(candidates, key=fitness) if len(candidates) > 1 else candidates[0]

    def unclaimed(self, other: Stated) -> bool:
        """Whether no neighbour of this fact, or other edited fact, is the better counterpart."""
        if any(s is not self.own for s in self.back.restatements(other)):
            return False
        kin = [s.fact for s in self.kin if not parting(s.fact.place, other.fact.place)]
        return not (other.fact.heads and any(_restates(fact, other.fact) for fact in kin))

    def counterparts(self) -> list[Stated]:
        """Abnormal facts that stand in this one's place and that nothing else accounts for."""
        found = [s for s in self.aligned if s.fact.role == "abnormal" and self.together(s)]
        return [s for s in found if self.unclaimed(s)]


def _restates(other: Fact, fact: Fact) -> bool:
    if fact.role == "abnormal":
        return reports(other, fact.heads) == EXACTLY
    if denied := denied_words(fact):
        return any(holds(other, word) for word in denied)
    return other.role == fact.role
