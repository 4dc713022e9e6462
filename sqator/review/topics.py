"""Errors that recur, grouped by category and finding, as topics for teaching."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqator.review.entries import Entry

FEWEST = 2  # cases that make a topic


class Topic(NamedTuple):
    category: str
    finding: str
    entries: list[Entry]


def find_topics(entries: Iterable[Entry]) -> list[Topic]:
    """The most frequent first."""
    cases = defaultdict(list)
    for entry in entries:
        for key in dict.fromkeys(
            (mark.category, entry.findings[span["finding"]])
            for span, mark in entry.errors()
            if mark.category and span["finding"]
        ):
            cases[key].append(entry)
    topics = [Topic(*key, found) for key, found in cases.items() if len(found) >= FEWEST]
    return sorted(topics, key=lambda topic: -len(topic.entries))
