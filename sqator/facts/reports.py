"""A whole report as facts in their sections, indexed for comparison with another report."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sqator.facts.clauses import read_facts
from sqator.facts.roles import Fact
from sqator.facts.terms import Lexicon
from sqator.facts.words import Word
from sqator.records import Range
from sqator.text.units import fold, sentence_ranges

_HEADING = re.compile(
    r"""
      (?: ^ | (?<=[.。;；:：\t]) | (?<=\ \ ) ) \ ?[\[【]? ([^\W\d_][\w\ ]{1,24}+) [:：】\]]+
    | ^ ([^\W\d_][\w\ ]{1,24}+) \r?$
    """,
    re.MULTILINE | re.VERBOSE,
)
_LABEL = re.compile(r"[^:：,，]{2,24}[:：](?!\d\d)")
# So that time stays linear: text without full stops is cut, and a fact is compared only with
# the few nearest to it. A text with more facts than any real report gets a narrower look.
_LONGEST_SENTENCE = 600
_MOST_FACTS = 400
_CROWD, _NARROW_CROWD = 16, 4


@dataclass(eq=False, slots=True, repr=False)
class Stated:
    """A fact at its place in a report. Both versions share the Fact of a shared sentence."""

    fact: Fact
    base: int  # where its sentence starts
    start: int
    end: int
    section: str
    changed: bool = False  # a span is near, and the other report says it less often

    def range_of(self, word: Word) -> Range:
        return self.base + word.start, self.base + word.end


class Report:
    def __init__(self, lexicon: Lexicon, text: str) -> None:
        self.text = text
        self.stated: list[Stated] = []
        self.sentences = _sentences(lexicon, text)
        self._starts = [start for start, _, _ in self.sentences]
        self._firsts = [0]  # of each sentence, the index of its first fact
        self._read(lexicon)
        self.signatures = Counter([stated.fact.signature for stated in self.stated])
        self.crowd = _CROWD if len(self.stated) <= _MOST_FACTS else _NARROW_CROWD

    def _read(self, lexicon: Lexicon) -> None:
        """A label such as "L4-5:" holds until the next one, or the end of its line."""
        label, last = "", 0
        for start, end, section in self.sentences:
            sentence = self.text[start:end]
            own = _LABEL.match(sentence)
            label = "" if own or "\n" in self.text[last:start] else label
            facts = read_facts(lexicon, sentence, label)
            label, last = own[0] if own else label, end
            self.stated += [
                Stated(f, start, start + f.start, start + f.end, section) for f in facts
            ]
            self._firsts.append(len(self.stated))

    def section_at(self, start: int, end: int) -> str:
        found = self._sentences_at(start, end) or [max(0, bisect_right(self._starts, start) - 1)]
        return self.sentences[found[-1]][2] if self.sentences else "findings"

    def around(self, start: int, end: int) -> list[Stated]:
        """The facts of the sentences that a range overlaps, or that a point is strictly inside."""
        found = self._sentences_at(start, end)
        return self.stated[self._firsts[found[0]] : self._firsts[found[-1] + 1]] if found else []

    def closest(self, facts: list[Stated], offset: int) -> list[Stated]:
        """Those that are considered, of a sentence that has too many."""
        if len(facts) <= self.crowd:
            return facts
        first = bisect_left(facts, offset, key=lambda stated: stated.start) - self.crowd // 3
        return facts[max(0, first) : max(0, first) + self.crowd]

    def mentioning(self, words: Iterable[Word], near: int) -> list[Stated]:
        """Facts that hold one of the concepts, a kind of it or what it is a kind of."""
        exact, below = self._index
        found: list[Stated] = []
        for word in words:
            lists = [exact.get(name) for name in word.concept.lineage | word.concept.resembles]
            for facts in (below.get(word.name), *lists):
                if facts and len(facts) > self.crowd:
                    middle = bisect_left(facts, near, key=lambda stated: stated.start)
                    found += facts[max(0, middle - self.crowd // 2) : middle + self.crowd // 2]
                elif facts:
                    found += facts
        return list(dict.fromkeys(found))

    def _sentences_at(self, start: int, end: int) -> range:
        first = max(0, bisect_right(self._starts, start) - 1)
        if self.sentences and self.sentences[first][1] <= start:
            first += 1
        return range(first, bisect_left(self._starts, end))

    @cached_property
    def _index(self) -> tuple[dict[str, list[Stated]], dict[str, list[Stated]]]:
        """The facts that name each concept, and those that name it or a kind or part of it."""
        exact: dict[str, list[Stated]] = {}
        below: dict[str, list[Stated]] = {}
        seen = set()
        for stated in self.stated:
            # A history does not report a finding, and a repeated sentence adds nothing.
            if stated.section == "other" or (stated.fact, stated.changed) in seen:
                continue
            seen.add((stated.fact, stated.changed))
            for name in stated.fact.names:
                exact.setdefault(name, []).append(stated)
            for name in {n for w in stated.fact.words for n in w.concept.lineage or (w.name,)}:
                below.setdefault(name, []).append(stated)
        return exact, below


def _sentences(lexicon: Lexicon, text: str) -> list[tuple[int, int, str]]:
    """Each sentence, without its heading, and its section."""
    headings = _headings(lexicon, text)
    last_findings = max((start for start, _, s in headings if s == "findings"), default=-1)
    found = []
    section, usual, i = "findings", "findings", 0
    for start, end in sentence_ranges(text):
        while start < end:
            heading = headings[i] if i < len(headings) and headings[i][0] < end else None
            stop = min(heading[0] if heading else end, start + _LONGEST_SENTENCE)
            if body := text[start:stop].lstrip():
                found.append((stop - len(body), stop, section))
                # With no findings heading ahead, a history must not swallow the report.
                if section == "other" and start > last_findings:
                    section = usual
            start = stop
            if heading and stop == heading[0]:
                start, section, i = heading[1], heading[2], i + 1
                usual = usual if section == "other" else section
    return found


def _headings(lexicon: Lexicon, text: str) -> list[tuple[int, int, str]]:
    found = []
    for match in _HEADING.finditer(text):
        if section := lexicon.headings.get(fold(match[1] or match[2]).strip()):
            found.append((match.start(), match.end(), section))
    return found
