"""Negation and phrase counts from a spaCy dependency parse (sections 3.1 and 3.3)."""

import threading
from typing import TYPE_CHECKING, NamedTuple

from sqator.errors import InputError, require_extra
from sqator.records import Range

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

_SEEDS = ("no", "not")
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "attr", "acomp")


class Phrases(NamedTuple):
    noun: int = 0
    verb: int = 0
    prepositional: int = 0


class Parser:
    def __init__(self, pipeline: str) -> None:
        self._nlp = _load(pipeline)
        self._lock = threading.Lock()  # parsing adds to the pipeline's vocabulary

    def parse(self, sentence: str) -> tuple[list[Range], Phrases]:
        """The words that are negated, and how many phrases there are of each kind."""
        with self._lock:
            doc = self._nlp(sentence)
            negated = [word for seed in doc if seed.norm_ in _SEEDS for word in _denied_by(seed)]
            return [(word.idx, word.idx + len(word)) for word in negated], Phrases(
                noun=len(list(doc.noun_chunks)),
                verb=sum(_is_verb(word) and not word.dep_.startswith("aux") for word in doc),
                prepositional=sum(word.dep_ in ("prep", "agent") for word in doc),
            )


def _denied_by(seed: "Token") -> list["Token"]:
    """The paper's rule is the seed's head alone, which misses "effusion is not seen"."""
    words = [seed.head]
    if _is_verb(seed.head):
        words += [child for child in seed.head.children if child.dep_ in _ARGUMENTS]
    return words + [other for word in words for other in word.conjuncts if other.i > word.i]


def _is_verb(word: "Token") -> bool:
    return word.pos_ in ("VERB", "AUX") and word.dep_ != "amod"


def _load(pipeline: str) -> "Language":
    require_extra("cohan", "A spaCy pipeline", "spacy")
    import spacy

    try:
        nlp = spacy.load(pipeline, exclude=["ner", "lemmatizer"])
    except (OSError, ValueError, AttributeError):
        raise InputError(
            f"The spaCy pipeline {pipeline} cannot be loaded. Install it, or name its folder in "
            "`spacy` for training or in SQATOR_SPACY for a trained model."
        ) from None
    if nlp.lang != "en" or not nlp.has_pipe("parser"):
        raise InputError(f"{pipeline} does not parse English. Name one such as en_core_web_sm.")
    return nlp
