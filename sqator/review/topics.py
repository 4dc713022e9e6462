"""Errors that recur, grouped by category and finding, as topics for teaching."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

from sqator.review.entries import Entry
from sqator.text.units import language

FEWEST = 2  # cases that make a topic
_QUOTES = 50  # are enough to choose a finding's name
_CONCEPT = re.compile(r"^([^#\[:<\n]+?) *(?:<[^:\n]*)?:(.*)$", re.MULTILINE)


class Topic(NamedTuple):
    category: str
    finding: str
    entries: list[Entry]


def name_findings(entries: Iterable[Entry], page_language: str) -> dict[str, str]:
    """A name for the `finding` of each span: the lexicon's term that these reports use most."""
    quotes = defaultdict(list)
    for entry in entries:
        for span in entry.result["spans"]:
            if span["finding"]:
                quotes[span["finding"]].append((span["reason"] or "").casefold())
    terms = _lexicon_terms()
    heads = {finding: _head(finding, terms) for finding in quotes}
    pooled: dict[str, list[str]] = defaultdict(list)
    for finding, head in heads.items():
        pooled[head] += quotes[finding]
    names = {
        head: _most_used(terms.get(head, [head]), found[:_QUOTES], page_language)
        for head, found in pooled.items()
    }
    return {finding: names[head] for finding, head in heads.items()}


def find_topics(entries: Iterable[Entry], names: dict[str, str]) -> list[Topic]:
    """The most frequent first."""
    cases = defaultdict(list)
    for entry in entries:
        for key in dict.fromkeys(
            (mark.category, names[span["finding"]])
            for span, mark in entry.errors()
            if mark.category and span["finding"]
        ):
            cases[key].append(entry)
    topics = [Topic(*key, found) for key, found in cases.items() if len(found) >= FEWEST]
    return sorted(topics, key=lambda topic: -len(topic.entries))


def _lexicon_terms() -> dict[str, list[str]]:
    """As written and in the files' order, which the loaded lexicon does not keep."""
    paths = sorted((files("sqator.facts") / "lexicon").iterdir(), key=lambda path: path.name)
    terms: dict[str, list[str]] = {}
    for text in (path.read_text("utf-8") for path in paths if path.name.endswith(".txt")):
        for name, rest in _CONCEPT.findall(text):
            terms.setdefault(name, [name, *filter(None, map(str.strip, rest.split("|")))])
    return terms


def _head(finding: str, terms: dict[str, list[str]]) -> str:
    """The last of several concepts, so that "patchy hypodense" joins "hypodense"."""
    words = finding.split()
    endings = (" ".join(words[i:]) for i in range(len(words)))
    return next((ending for ending in endings if ending in terms), finding)


def _most_used(terms: Sequence[str], quotes: Sequence[str], page_language: str) -> str:
    def uses(term: str) -> int:
        # A short term, such as "Ca" or 影, would be found inside other words.
        is_short = len(term) < (4 if term.isascii() else 2)
        return 0 if is_short else sum(term.casefold() in quote for quote in quotes)

    return max([term for term in terms if language(term) == page_language] or terms[:1], key=uses)
