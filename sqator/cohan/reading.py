"""Read a pair of reports as sentences, each with its words, concepts and negation."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from sqator.cohan import lexicon
from sqator.cohan.lexicon import Mention
from sqator.cohan.radlex import Ontology, read_radlex
from sqator.cohan.settings import CohanSettings, Sections
from sqator.cohan.syntax import Parser, Phrases
from sqator.cohan.tokens import Token, tokenize
from sqator.cohan.wordnet import WordNet
from sqator.records import Pair, Range
from sqator.text.units import language

_SECTIONS = {"findings": ("findings",), "impression": ("impression", "addendum")}


@dataclass(frozen=True, slots=True, repr=False)
class Sentence:
    section: str
    words: list[str]
    terms: list[str]  # the words, but with the characters of a Chinese term joined
    senses: list[frozenset[str]]  # of each word; synonyms share one
    concepts: list[tuple[str, bool]]  # and whether each is negated
    phrases: Phrases | None


class Reading(NamedTuple):
    junior: list[Sentence]
    senior: list[Sentence]

    @property
    def cleared(self) -> bool:
        """Stage 1: the same concepts, as often and with the same negation, are harmless."""
        return concepts_of(self.junior) == concepts_of(self.senior)

    def within(self, sections: Sections) -> "Reading":
        if sections == "both":
            return self
        return Reading(*([s for s in side if s.section in _SECTIONS[sections]] for side in self))


def concepts_of(report: list[Sentence]) -> Counter[tuple[str, bool]]:
    return Counter(concept for sentence in report for concept in sentence.concepts)


class Reader:
    """RadLex and the parser know only English, so Chinese is always read with the lexicon."""

    def __init__(self, settings: CohanSettings, ontology: Ontology | None) -> None:
        self.ontology = ontology
        self._parser = Parser(settings.spacy) if settings.spacy else None
        self._wordnet = WordNet(settings.wordnet) if settings.wordnet else None
        # A draft and its final report share most of their sentences.
        self._sentence = lru_cache(maxsize=4096)(self._read_sentence)

    @classmethod
    def open(cls, settings: CohanSettings) -> Self:
        return cls(settings, read_radlex(settings.radlex) if settings.radlex else None)

    def read(self, pair: Pair) -> Reading:
        english = language(pair.junior + pair.senior) == "en"
        return Reading(self._report(pair.junior, english), self._report(pair.senior, english))

    def _report(self, text: str, english: bool) -> list[Sentence]:
        read = (self._sentence(s, section, english) for s, section in lexicon.sentences(text))
        return [sentence for sentence in read if sentence.words]

    def _read_sentence(self, text: str, section: str, english: bool) -> Sentence:
        mentions, negated = lexicon.read_sentence(text)
        phrases = None
        if english and self.ontology:
            mentions = self.ontology.find(text)
        if english and self._parser:
            negated, phrases = self._parser.parse(text)
        tokens = tokenize(text)
        words = [token.word for token in tokens]
        covering = [[m for m in mentions if _overlaps(m, (t.start, t.end))] for t in tokens]
        return Sentence(
            section,
            words,
            words if english else _join_terms(tokens, covering),
            [self._senses(word, found) for word, found in zip(words, covering, strict=True)],
            [(m.concept, any(_overlaps(m, place) for place in negated)) for m in mentions],
            phrases,
        )

    def _senses(self, word: str, mentions: list[Mention]) -> frozenset[str]:
        general = self._wordnet.senses(word) if self._wordnet else set()
        return frozenset(general | {mention.concept for mention in mentions})


def _overlaps(mention: Mention, place: Range) -> bool:
    return mention.start < place[1] and place[0] < mention.end


def _join_terms(tokens: list[Token], covering: list[list[Mention]]) -> list[str]:
    terms: list[str] = []
    for token, mentions in zip(tokens, covering, strict=True):
        if terms and any(mention.start < token.start for mention in mentions):
            terms[-1] += token.word
        else:
            terms.append(token.word)
    return terms
