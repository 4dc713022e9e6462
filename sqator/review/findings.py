"""Name the finding of each error in the page's language, so that equal findings can be grouped."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from sqator.facts.terms import KINDS, _read
from sqator.records import ScoredSpan
from sqator.review.entries import Entry
from sqator.text.units import language, sentence_ranges

_QUOTES = 50  # are enough to choose a name by


def name_findings(entries: Sequence[Entry], page_language: str) -> list[Entry]:
    """Of a concept's terms in the lexicon, the name is the one that these reports use most."""
    quoted = [_quotes(entry) for entry in entries]
    concepts = [{found: _concept(found, text) for found, text in own.items()} for own in quoted]
    pooled = defaultdict(list)
    for own, own_concepts in zip(quoted, concepts, strict=True):
        for found, concept in own_concepts.items():
            pooled[concept].append(own[found])
    names = {concept: _name(concept, pooled[concept], page_language) for concept in pooled}
    return [
        replace(entry, findings={found: names[concept] for found, concept in own.items()})
        for entry, own in zip(entries, concepts, strict=True)
    ]


def _quotes(entry: Entry) -> dict[str, str]:
    """For each `finding` of the spans, the sentences that were changed."""
    spans = defaultdict(list)
    for span in entry.result["spans"]:
        if span["finding"]:
            spans[span["finding"]].append(span)
    return {found: _sentences(entry, own).casefold() for found, own in spans.items()}


def _sentences(entry: Entry, spans: Sequence[ScoredSpan]) -> str:
    sides = (
        (entry.pair.junior, [span["junior_range"] for span in spans]),
        (entry.pair.senior, [span["senior_range"] for span in spans]),
    )
    return " ".join(
        text[first:last]
        for text, ranges in sides
        for first, last in sentence_ranges(text)
        if any(start < last and first < end for start, end in ranges)
    )


def _concept(finding: str, quote: str) -> str:
    """The last of several, so that "patchy hypodense" joins "hypodense"; or its compound.

    The facts know a pneumothorax as gas in the pleura, and give only "gas" as the finding.
    """
    terms, words = _terms(), finding.split()
    endings = (" ".join(words[i:]) for i in range(len(words)))
    head = next((ending for ending in endings if ending in terms), finding)
    said = [
        (len(term), name) for name in _compounds(head) for term in terms[name] if _says(quote, term)
    ]
    return max(said)[1] if said else head


def _name(concept: str, quotes: Sequence[str], page_language: str) -> str:
    def preference(term: str) -> tuple[int, int]:
        uses = sum(_says(quote, term) for quote in quotes[:_QUOTES])
        return uses, len(term) if uses else 0  # "thickening" rather than the "thick" inside it

    terms = _terms().get(concept, [concept])
    return max([t for t in terms if language(t) == page_language] or terms[:1], key=preference)


def _says(quote: str, term: str) -> bool:
    """A short term, such as "Ca" or 影, would be found inside other words."""
    return len(term) >= (4 if term.isascii() else 2) and term.casefold() in quote


@cache
def _compounds(concept: str) -> list[str]:
    return [name for name in _terms() if name != concept and concept in name.split(" + ")]


@cache
def _terms() -> dict[str, list[str]]:
    """As written and in the files' order, which the loaded lexicon does not keep."""
    terms: dict[str, list[str]] = defaultdict(list)
    for path in sorted((files("sqator.facts") / "lexicon").iterdir(), key=lambda p: p.name):
        for line in _read(path.name, path.read_text("utf-8")) if path.name.endswith(".txt") else ():
            name = line.head.partition("<")[0].strip()
            if line.heading[0] in KINDS:
                terms[name] += [name, *line.terms]
            elif line.heading[0] == "compound":
                terms[name] += line.terms
    return dict(terms)
