"""Split a sentence at its joints, and find what each negation covers."""

from dataclasses import dataclass, field
from itertools import pairwise

from sqator.facts.numbers import read_numbers
from sqator.facts.terms import Lexicon
from sqator.facts.words import UNKNOWN, Word, read_words
from sqator.text.units import language

HEADS = frozenset(("finding", "quality", "unknown"))
LONGEST = 24  # words of a phrase; comparing two facts takes the product of their lengths
_DENIABLE = HEADS | {"normal", "procedure"}
_SILENT = frozenset(("filler", "unit", "grade", "reference"))
# In English these begin a new statement rather than the next item of a negated list.
_OPENERS = frozenset(("degree", "size", "side", "normal", "change", "certainty", "count", "advice"))


@dataclass(eq=False, slots=True, repr=False)
class Phrase:
    joint: str  # how it joins the phrase before: stop, clause, comma, and, or, link
    comma: bool = False
    words: list[Word] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    relations: list[Word] = field(default_factory=list)  # "toward", "less than": not read
    open_ended: bool = False  # fillers follow its last word: "does not persist" denies nothing
    verb: int = -1  # how many words precede its first verb

    def add(self, word: Word) -> None:
        self.words.append(word)
        self.kinds.add(word.kind)
        self.open_ended = False


def read_phrases(lexicon: Lexicon, text: str) -> list[Phrase]:
    words = read_words(lexicon, text)
    _read_letters(lexicon, words, text)
    if any(
        word.kind in ("number", "numeral", "unit", "marker") or word.concept.patterns
        for word in words
    ):
        words = read_numbers(lexicon, words, text)
    # A Chinese comma ends a clause; an English one may only separate the items of a list.
    chinese = max(text, default="") >= "\u3400" and language(text) == "zh"
    if chinese and "  " in text:  # some hospitals part clauses with spaces
        gaps = [
            b.start
            for a, b in pairwise(words)
            if "  " in text[a.end : b.start] and a.kind != "number" and b.kind != "size"
        ]
        comma = lexicon.concepts["but"]
        words += [Word(at, at, comma, comma.name, "joint", "clause", 0) for at in gaps]
        words.sort(key=lambda w: (w.start, w.start != w.end))
    phrases = _split(words, "clause" if chinese else "comma")
    comparing = any("comparison" in phrase.kinds for phrase in phrases)
    for phrase in phrases:
        if len(phrase.words) > 1:
            _blend(lexicon, phrase, comparing)
        if "position" in phrase.kinds:
            _read_directions(lexicon, phrase)
        if "setting" in phrase.kinds:
            _bind_settings(phrase.words)
    _negate(lexicon, phrases, chinese)
    return phrases


def _read_letters(lexicon: Lexicon, words: list[Word], text: str) -> None:
    """ "L" is a side only beside a site or finding, and "T1" a sequence only beside a signal."""
    for i, word in enumerate(words):
        if word.kind == "side" and word.end - word.start == 1 and text[word.start].isascii():
            before = words[i - 1].kind if i else ""
            after = next((w.kind for w in words[i + 1 : i + 4] if w.kind != "filler"), "")
            placed = before == "anatomy" or after in ("anatomy", "position", "finding", "quality")
            if before == "number" or not placed:
                word.become(UNKNOWN)
                word.name = text[word.start].lower()
        elif word.kind == "setting" and word.end - word.start == 2:
            level = lexicon.lookup(f"{text[word.start : word.end]} vertebra")
            imaged = any(
                w.kind in ("normal", "negation")
                or w.name == "signal"
                or w.group in ("signal", "level")
                for w in words
            )
            if level and not imaged and any(w.kind == "finding" for w in words):
                word.become(level[0])


def _split(words: list[Word], comma: str) -> list[Phrase]:
    phrase = Phrase("stop")
    phrases = [phrase]
    article = ""
    for i, word in enumerate(words):
        kind = word.kind
        if kind in _SILENT:
            phrase.open_ended |= word.name not in ("seen", "is", "of", "the")
            if word.group == "verb" and phrase.verb < 0:
                phrase.verb = len(phrase.words)
            elif word.group == "article":
                article = word.name
            elif word.group == "relation":
                phrase.relations.append(word)
        elif kind == "joint":
            joint = comma if word.group == "comma" else word.group
            if phrase.words:
                phrases.append(phrase := Phrase(joint))
                if (
                    joint == "link"
                    and phrases[-2].words[-1].kind == "certainty"
                    and comma == "comma"
                ):
                    phrase.add(phrases[-2].words.pop())  # "could be due to"
            elif phrase.joint not in ("stop", "clause"):
                phrase.joint = joint
            phrase.comma |= word.group == "comma"
        else:
            if len(phrase.words) >= LONGEST:
                phrases.append(phrase := Phrase("stop"))
            elif kind in ("certainty", "negation", "advice") and _pivots(phrase, words[i : i + 8]):
                phrases.append(phrase := Phrase("link"))
            word.article, article = article, ""
            phrase.add(word)
    return [phrase for phrase in phrases if phrase.words]


def _pivots(phrase: Phrase, ahead: list[Word]) -> bool:
    """Whether a word stands between two findings: "opacity, likely scar", "mass without fat"."""
    if phrase.kinds.isdisjoint(("finding", "quality")) or phrase.words[-1].kind == ahead[0].kind:
        return False
    if ahead[0].kind == "negation" and ahead[0].group != "forward":
        return False
    following = next((w for w in ahead if w.kind in HEADS or w.kind == "joint"), None)
    return bool(following and following.kind != "joint" and following.name != "lesion")


def _blend(lexicon: Lexicon, phrase: Phrase, comparing: bool) -> None:
    """Read two words of a phrase as one: "the density is slightly decreased" is hypodense."""
    spent = set()
    for word in phrase.words:
        # An opacity that has increased since last time is worse, not denser.
        if (results := lexicon.blends.get(word.name)) and not (
            comparing and word.group == "generic"
        ):
            for other in phrase.words:
                if other.name in results:
                    other.become(results[other.name])
                    if word.kind not in ("anatomy", "side", "position"):
                        spent.add(word)
                        other.end = word.end if word.start == other.end else other.end
            phrase.words = [w for w in phrase.words if w not in spent]
            phrase.kinds = {w.kind for w in phrase.words}


def _read_directions(lexicon: Lexicon, phrase: Phrase) -> None:
    """ "To the left" is a direction for a shift, and a side for anything else."""
    for word, following in pairwise(phrase.words):
        placed = word.group == "direction" and following.kind in ("anatomy", "position")
        if placed and not any("directed" in w.concept.tags for w in phrase.words):
            word.become(lexicon.concepts[word.name.removesuffix("ward")])
            phrase.kinds.add("side")


def _bind_settings(words: list[Word]) -> None:
    """ "Low on T1" and "low on T2" are different facts."""
    ordered = [word for word in words if word.kind in ("setting", "quality")]
    setting = ""
    for word in ordered if ordered[0].kind == "setting" else reversed(ordered):
        if word.kind == "setting":
            setting = word.name
        else:
            word.setting = setting


def _negate(lexicon: Lexicon, phrases: list[Phrase], chinese: bool) -> None:
    reaching = False
    for i, phrase in enumerate(phrases):
        reaching = reaching and _continues(phrases, i, chinese)
        if reaching or "negation" in phrase.kinds:
            reaching, backward = _negate_phrase(lexicon, phrase, reaching)
            if _miss_organ(lexicon, phrase):
                reaching = False
            elif backward:
                _negate_backward(phrases, i)
            phrase.kinds = {word.kind for word in phrase.words}


def _negate_phrase(lexicon: Lexicon, phrase: Phrase, reaching: bool) -> tuple[bool, bool]:
    """Say whether a negation runs on past the phrase, and whether one reaches back over it."""
    words = phrase.words
    cue: Word | None = None  # a negation that has not yet found its object
    backward = denied = spared = without = False
    for word in words:
        # "No bleeding in the infarct" does not deny the infarct.
        spared = not cue and (spared or (denied and word.article == "the"))
        if without and word.article == "的":  # nor does 无强化的结节 deny the nodule
            cue, reaching = None, False
        if word.kind == "negation":
            if cue and word.group == "exclusion":
                cue.become(lexicon.concepts["possible"])
                word.become(lexicon.concepts["possible"])
                cue, reaching = None, False
            elif (
                cue
                and (word.name == "resolved" or "unseen" in word.concept.tags)
                and word.group == "phrase"
            ):
                cue.become(lexicon.concepts["stable"])  # "has not resolved"
                word.become(cue.concept)
                cue, reaching = None, False
            elif "unseen" in word.concept.tags and any(w.kind == "comparison" for w in words):
                word.become(lexicon.concepts["new"])  # "not seen on the prior study"
            elif word.group in ("phrase", "exclusion", "final"):
                backward = backward or word.group != "final" or word is words[-1]
            else:
                cue, reaching = word, reaching or word.group == "forward"
                without = word.name == "without"
        elif (cue or reaching) and _is_trend(word):
            word.become(lexicon.concepts["stable"])  # "no change in the effusion"
            if cue:
                cue.become(word.concept)
            reaching = reaching and not cue
            cue = None
        elif cue or (reaching and not spared):
            word.negated = True
            if word.kind in _DENIABLE:
                cue, denied = None, denied or word.kind in ("finding", "quality")
    if cue and any(word.kind == "comparison" for word in words):
        cue.become(lexicon.concepts["stable"])  # 较前无改变
        reaching = False
    elif cue and not (
        words[-1].negated and words[-1].kind in _OPENERS | {"anatomy", "position", "aspect"}
    ):
        stated = any(w.kind in HEADS and not w.negated for w in words)
        backward = backward or ((stated or words == [cue]) and not phrase.open_ended)
    return reaching, backward


def _miss_organ(lexicon: Lexicon, phrase: Phrase) -> bool:
    """A finding that is not seen is denied, but an organ that is not seen is absent."""
    for i, word in enumerate(phrase.words):
        if "unseen" in word.concept.tags:
            subject = phrase.words[i + 1 :] if word.group == "forward" else phrase.words[:i]
            if any(w.kind in _DENIABLE or "notable" in w.concept.tags for w in subject):
                return False
            if any(w.kind == "anatomy" for w in subject):
                word.become(lexicon.concepts["absence"])
                return True
    return False


def _is_trend(word: Word) -> bool:
    return word.group == "change" or (word.kind == "change" and word.name in ("worse", "better"))


def _continues(phrases: list[Phrase], i: int, chinese: bool) -> bool:
    phrase = phrases[i]
    if phrase.joint in ("stop", "clause", "or"):
        return phrase.joint == "or"
    if 0 <= phrase.verb < len(phrase.words) or not phrase.kinds.isdisjoint(("normal", "advice")):
        return False
    if (
        phrase.joint == "link"
        and not chinese
        and any(w.name == "without" for w in phrases[i - 1].words)
    ):
        return False  # "fracture without displacement with edema"
    if chinese or phrase.joint == "link":
        return not phrase.comma
    ahead = next((p.joint for p in phrases[i + 1 : i + 20] if p.joint != "comma"), "")
    if phrase.joint == "comma" and ahead == "or":
        return True
    return not phrase.words[0].article and phrase.kinds.isdisjoint(_OPENERS)


def _negate_backward(phrases: list[Phrase], i: int) -> None:
    """ "Effusion and pneumothorax are not seen" denies both."""
    for j in range(i, max(-1, i - 8), -1):
        for word in phrases[j].words:
            word.negated = word.kind != "negation"
            if j == i and word.group == "phrase" and "unseen" in word.concept.tags:
                break
        bare = j == i and phrases[j].kinds.isdisjoint(HEADS | {"anatomy"})
        if not (bare or phrases[j].joint in ("and", "or")) or j == 0:
            break
        if not bare and (phrases[j - 1].verb >= 0 or "normal" in phrases[j - 1].kinds):
            break
