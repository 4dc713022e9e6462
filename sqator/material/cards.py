"""Finding cards, and marked reports put together from them."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from sqator.material.marked import Mark, Marked


class Card(NamedTuple):
    """One abnormal finding in several wordings, with its normal counterpart and near misses."""

    site: str
    level: int  # of missing the finding
    findings: list[str]
    normals: list[str]
    near_misses: list[tuple[int, str, str]]  # level, category, wording


def parse_card(block: str) -> Card:
    header, *lines = block.strip().splitlines()
    site, level = header.split()
    card = Card(site, int(level), [], [], [])
    for line in lines:
        code, text = line.split(": ", 1)
        wordings = [wording.strip() for wording in text.split(" | ")]
        if code == "finding":
            card.findings.extend(wordings)
        elif code == "normal":
            card.normals.extend(wordings)
        else:
            card.near_misses.extend((int(code[0]), code[1:], wording) for wording in wordings)
    return card


def compose(cards: Sequence[Card], space: str, rng: Random) -> tuple[Marked, Marked]:
    """Findings and impression of a report with one edit, harmless or not, for each card."""
    findings: list[Mark] = []
    impression: list[Mark] = []
    moved: list[Mark] = []
    for number, card in enumerate(cards):
        mark = _mark(card, str(number), rng)
        if mark.final in card.findings and rng.random() < 0.25:
            summary = rng.choice(card.findings)
            if mark.category == "missed":
                impression.append(mark._replace(draft="", final=summary))
            elif mark.level == 0:
                impression.append(Mark("", summary, 0, "order", f"{number}-summary"))
        if mark.draft and rng.random() < 0.12:
            mark = mark if mark.level else mark._replace(category="order")
            moved.append(mark._replace(draft=""))
            mark = mark._replace(final="")
        findings.append(mark)
    return _spaced(findings + moved, space), _spaced(impression, space)


def _mark(card: Card, group: str, rng: Random) -> Mark:
    finding, other_finding = _two(card.findings, rng)
    normal, other_normal = _two(card.normals, rng)
    choices = [
        (5.0, Mark(other_finding, finding, 0, "wording", group)),
        (3.0, Mark(other_normal, normal, 0, "wording", group)),
        (1.0, Mark("", normal, 0, "normal", group)),
        (1.5, Mark("", finding, card.level, "missed", group)),
        (1.5, Mark(normal, finding, card.level, "missed", group)),
    ]
    for level, category, text in card.near_misses:
        # Real errors mostly leave the rest of the sentence alone.
        closest = max(card.findings, key=partial(ratio, text))
        final = closest if category == "typo" or rng.random() < 0.5 else finding
        choices.append((1.2, Mark(text, final, level, category, group)))
    weights, marks = zip(*choices, strict=True)
    chosen: Mark = rng.choices(marks, weights)[0]
    return chosen


def _two(wordings: list[str], rng: Random) -> list[str]:
    return rng.sample(wordings, 2) if len(wordings) > 1 else wordings * 2


def _spaced(marks: Sequence[Mark], space: str) -> Marked:
    return [
        mark._replace(
            draft=mark.draft and mark.draft + space, final=mark.final and mark.final + space
        )
        for mark in marks
    ]
