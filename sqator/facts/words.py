"""Cut a sentence into words, each with its concept. A word outside the lexicon is kept."""

import re
from dataclasses import dataclass

from sqator.facts.terms import TOKEN, Concept, Entry, Lexicon, Meaning, stem
from sqator.text.units import fold

UNKNOWN = Concept("", "unknown")
NUMBER = Concept("", "number")
DATE = Concept("compared", "comparison")  # a date is usually that of an earlier study

_HYPHEN = re.compile(r"-[a-z]")
_CLOCK = re.compile(r"([1-9]|1[012]):[03]0")
_UNKNOWN_COST = 1.6  # two terms cost more than one unknown word, but less than a term and one


@dataclass(eq=False, slots=True, repr=False)
class Word:
    """Offsets are within the sentence. Words of one kind and group compete for one slot."""

    start: int
    end: int
    concept: Concept
    name: str
    kind: str
    group: str
    value: float
    negated: bool = False
    sides: int = 0  # of a place: 1 left, 2 right, 3 both
    listed: bool = False  # a place that is one of a list
    setting: str = ""  # of a quality: the sequence, phase or parameter that it is said of
    article: str = ""  # "a" or "the", if one comes just before it

    def become(self, concept: Concept) -> None:
        self.concept, self.name, self.kind = concept, concept.name, concept.kind
        self.group, self.value = concept.group, concept.rank


def read_words(lexicon: Lexicon, text: str) -> list[Word]:
    folded = fold(text)
    matches = list(TOKEN.finditer(folded))
    tokens = [match[0] for match in matches]
    steps = _fewest_terms(lexicon, tokens)
    words: list[Word] = []
    i = 0
    while i < len(tokens):
        after, entry = steps[i]
        start, end = matches[i].start(), matches[after - 1].end()
        if entry:
            meaning = entry.meaning(tokens[i:after]) if len(entry.spellings) > 1 else entry.usual
        elif _HYPHEN.match(folded, end) and (meaning := lexicon.lookup(tokens[i] + tokens[i + 1])):
            after, end = i + 2, matches[i + 1].end()  # "hypo-dense"
        elif text[start:end].isupper() and (meaning := _sided(lexicon, tokens[i])):
            pass
        elif not (meaning := _derive(lexicon, tokens[i])) and tokens[i][0].isalnum():
            words.append(_unlisted(tokens[i], start, end))
        for c in meaning:
            words.append(Word(start, end, c, c.name, c.kind, c.group, c.rank))
        i = after
    if len(folded) != len(text):
        _restore_offsets(words, text)
    return words


def _fewest_terms(lexicon: Lexicon, tokens: list[str]) -> list[tuple[int, Entry | None]]:
    """For each token, the end of the term to read there so that the rest takes fewest terms.

    A tie goes to the reading whose last term is longer, which is usually right in Chinese.
    """
    stems = [stem(token) if len(token) > 3 else token for token in tokens]
    count, trie = len(stems), lexicon.trie
    costs = [0.0] * (count + 1)
    steps: list[tuple[int, Entry | None]] = [(0, None)] * count
    stems.append(" ")
    for i in range(count - 1, -1, -1):
        j = i + 1
        best, steps[i] = costs[j] + _UNKNOWN_COST, (j, None)
        node = trie.get(stems[i])
        while node:
            if (entry := node.get("")) and costs[j] + entry.cost < best - 0.01:
                best, steps[i] = costs[j] + entry.cost, (j, entry)
            node = node.get(stems[j])
            j += 1
        costs[i] = best
    return steps


def _derive(lexicon: Lexicon, token: str) -> Meaning:
    """Read "nondilated" as "non dilated" and "diffusely" as "diffuse"."""
    if clock := _CLOCK.fullmatch(token):
        return lexicon.lookup(f"{clock[1]} o'clock")
    if token.endswith("ly") and (meaning := lexicon.lookup(token[:-2])):
        return meaning
    for cut in range(2, min(7, len(token) - 3)):
        prefix = lexicon.lookup(token[:cut])
        if prefix and "prefix" in prefix[0].tags and (rest := lexicon.lookup(token[cut:])):
            return (*prefix, *rest)
    return ()


def _sided(lexicon: Lexicon, token: str) -> Meaning:
    """Read "LICA" as "L ICA"."""
    side, rest = lexicon.lookup(token[0]), lexicon.lookup(token[1:])
    sided = (
        len(token) > 2 and side and rest and (side[0].kind, rest[-1].kind) == ("side", "anatomy")
    )
    return (*side, *rest) if sided else ()


def _unlisted(token: str, start: int, end: int) -> Word:
    if not token[0].isdecimal():
        return Word(start, end, UNKNOWN, stem(token), "unknown", "", 0)
    digits = token.replace(",", "")
    if len(digits) < 16 and digits.replace(".", "", 1).isdecimal():
        return Word(start, end, NUMBER, digits, "number", "", float(digits))
    return Word(start, end, DATE, DATE.name, DATE.kind, "", 0)


def _restore_offsets(words: list[Word], text: str) -> None:
    """Folding changed the length (㎜ became mm), so point the words back at the original."""
    origin = [i for i, character in enumerate(text) for _ in fold(character)]
    for word in words:
        word.start, word.end = origin[word.start], origin[word.end - 1] + 1
