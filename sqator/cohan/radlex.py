"""Read a RadLex download, and find its terms in a sentence."""

import csv
import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from sqator.cohan.lexicon import Mention, stem
from sqator.cohan.tokens import tokenize
from sqator.errors import InputError

_Entry = tuple[str, str, list[str]]  # identifier, preferred name, synonyms


class Ontology:
    def __init__(self, terms: dict[str, str]) -> None:
        """`terms` leads from a term's stems, joined by spaces, to its concept."""
        self.terms = terms
        self._longest: dict[str, int] = {}  # by first stem, so that most words cost one look-up
        for stems in (term.split(" ") for term in terms):
            self._longest[stems[0]] = max(len(stems), self._longest.get(stems[0], 0))

    def find(self, sentence: str) -> list[Mention]:
        """From left to right, the longest term at each place."""
        tokens = tokenize(sentence)
        stems = [stem(token.word) for token in tokens]
        found, i = [], 0
        while i < len(stems):
            ends = range(min(len(stems), i + self._longest.get(stems[i], 0)), i, -1)
            end = next((j for j in ends if " ".join(stems[i:j]) in self.terms), None)
            if end:
                concept = self.terms[" ".join(stems[i:end])]
                found.append(Mention(concept, tokens[i].start, tokens[end - 1].end))
            i = end or i + 1
        return found


def read_radlex(path: Path) -> Ontology:
    entries = _read_entries(path)
    # A term that is one concept's name and another's synonym belongs to the first.
    named = [(term, concept) for concept, _, synonyms in entries for term in synonyms]
    named += [(name, concept) for concept, name, _ in entries]
    terms = {key: concept for term, concept in named if (key := _key(term))}
    if not terms:
        raise InputError(f"{path} holds no RadLex terms. Give the CSV download from BioPortal.")
    return Ontology(terms)


def _key(term: str) -> str:
    return " ".join(stem(token.word) for token in tokenize(term))


def _read_entries(path: Path) -> list[_Entry]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        # Old extracts are in Windows-1252, which spoils only a few eponyms.
        with opener(path, "rt", encoding="utf-8-sig", errors="replace", newline="") as file:
            return list(_body_parts(file) if ".json" in path.suffixes else _table(file))
    except (ValueError, KeyError, TypeError, EOFError, csv.Error, gzip.BadGzipFile, zlib.error):
        raise InputError(
            f"{path} cannot be read as RadLex. Give BioPortal's CSV (columns Class ID, "
            "Preferred Label and Synonyms), or a CSV with the columns RID and Term."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Correct `radlex` in the settings.") from None


def _table(file: TextIO) -> Iterator[_Entry]:
    csv.field_size_limit(2**31 - 1)
    for row in csv.DictReader(file, restval=""):
        # BioPortal heads RadLex's own properties with their whole address.
        cells = {key.rpartition("/")[2].strip().lower(): cell for key, cell in row.items() if key}
        concept = cells["class id" if "class id" in cells else "rid"].rpartition("/")[2]
        name = cells["preferred label" if "preferred label" in cells else "term"]
        synonyms = f"{cells.get('synonyms', '')}|{cells.get('synonym', '')}".split("|")
        if concept and cells.get("obsolete", "").lower() != "true":
            yield concept, name, synonyms


def _body_parts(file: TextIO) -> Iterator[_Entry]:
    for part in json.load(file)["bodyParts"]:
        yield part["radlexId"], part["description"], part.get("synonyms", [])
