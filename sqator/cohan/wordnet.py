"""Which words share a sense in WordNet.

Its index files say all that METEOR asks. nltk's reader cannot open Debian's folder, which has no
`lexnames`, and cannot be shared between threads.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sqator.cohan.lexicon import stem
from sqator.errors import InputError

_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._senses: dict[str, list[str]] = defaultdict(list)
        try:
            for part in _PARTS_OF_SPEECH:
                self._add(folder, part)
        except (OSError, ValueError, IndexError):
            raise InputError(
                f"{folder} is not a WordNet database, with index.noun, noun.exc and the like. "
                "Name one, such as Debian's /usr/share/wordnet, in `wordnet` for training "
                "or in SQATOR_WORDNET for a trained model."
            ) from None
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        for lemma in self._senses:
            self._lemmas[stem(lemma)].append(lemma)

    def senses(self, word: str) -> set[str]:
        """A word that is not listed, such as a plural, has the senses of its stem."""
        lemmas = [word] if word in self._senses else self._lemmas.get(stem(word), [])
        return {sense for lemma in lemmas for sense in self._senses[lemma]}

    def _add(self, folder: Path, part: str) -> None:
        # An index line has the number of senses third, and ends with their offsets.
        index = {row[0]: row[-int(row[2]) :] for row in _rows(folder / f"index.{part}")}
        for lemma, offsets in index.items():
            self._senses[lemma] += [part + offset for offset in offsets]
        for irregular, *lemmas in _rows(folder / f"{part}.exc"):
            self._senses[irregular] += [part + o for lemma in lemmas for o in index.get(lemma, ())]


def _rows(path: Path) -> Iterator[list[str]]:
    """Without the licence, which is indented, and terms of several words."""
    for line in path.read_text("utf-8").splitlines():
        if (first := line.partition(" ")[0]) and "_" not in first:
            yield line.split()
