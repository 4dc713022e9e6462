"""A scored pair as a review shows it: the model's view, and the reviewer's where there is one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqator.records import SIGNIFICANT, Pair, Result, ScoredSpan

# "unrated" is an error whose level nobody gave; "passed" is one that the model does not count.
ERRORS = ("major", "unrated", "minor")
WORST_FIRST = (*ERRORS, "passed", "harmless", "unchanged")


class Mark(NamedTuple):
    """What a span is taken for."""

    level: str
    category: str | None = None


class Decision(NamedTuple):
    """A reviewer's verdict, and their marks by the number of the span."""

    error: bool
    marks: dict[int, Mark]


@dataclass(frozen=True, repr=False)
class Entry:
    pair: Pair
    result: Result
    threshold: float
    decision: Decision | None = None
    findings: dict[str, str] = field(default_factory=dict)  # a name for each span's `finding`

    @property
    def id(self) -> str:
        return str(self.pair.id)

    @property
    def score(self) -> float:
        return self.result["qa_score"] or 0.0

    @property
    def error(self) -> bool:
        return self.decision.error if self.decision else not self.result["qualified"]

    @cached_property
    def proposed(self) -> list[Mark]:
        """The model's mark for each span."""
        return [self._proposed(span) for span in self.result["spans"]]

    @cached_property
    def marks(self) -> list[Mark]:
        decided = self.decision.marks if self.decision else {}
        return [decided.get(i, mark) for i, mark in enumerate(self.proposed)]

    @cached_property
    def level(self) -> str:
        levels = {mark.level for mark in self.marks}
        if self.error:
            return next((level for level in ERRORS if level in levels), "unrated")
        return next((level for level in WORST_FIRST if level in levels), "unchanged")

    @cached_property
    def categories(self) -> list[str]:
        """Of its errors, each once."""
        return list(dict.fromkeys(mark.category for _, mark in self.errors() if mark.category))

    @property
    def disagrees(self) -> bool:
        """With the site's own grade."""
        return self.pair.qualified is not None and self.pair.qualified == self.error

    def errors(self) -> Iterator[tuple[ScoredSpan, Mark]]:
        spans = zip(self.result["spans"], self.marks, strict=True)
        return ((span, mark) for span, mark in spans if mark.level in ERRORS)

    def _proposed(self, span: ScoredSpan) -> Mark:
        if not self.result["qualified"] and span["score"] < self.threshold:
            # A site's model may count a typo, but an error takes no harmless category.
            category = span["category"] if span["category"] in SIGNIFICANT else None
            return Mark(span["level"] or "unrated", category)
        return Mark("passed" if span["level"] in ERRORS else "harmless", span["category"])


def worst_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (WORST_FIRST.index(entry.level), entry.score))
