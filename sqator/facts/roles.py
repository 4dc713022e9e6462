"""Make a Fact of a group of phrases: decide its role, and which words carry its news."""

from dataclasses import dataclass, field

from sqator.facts.places import Place, place_of
from sqator.facts.words import HEADS, PLACES, Phrase, Word

# A fragment has attributes but no finding: "It measures 8 mm".
ROLES = ("abnormal", "normal", "advice", "boilerplate", "fragment")

_CUES = frozenset(
    ("negation", "aspect", "setting", "comparison", "marker", "advice", "procedure", "boilerplate")
)
# With a procedure, these concepts advise without a verb of advising: "repeat CT in 6 months".
_ORDERS = (("follow up", "time"), ("urgent", "consultation"), ("urgent", "biopsy"), ("probable",))
_SPECIFICS = frozenset(("size", "count", "certainty", "change"))


@dataclass(eq=False, slots=True, repr=False)
class Fact:
    """One finding, denial, statement of normality or piece of advice."""

    role: str
    start: int
    end: int
    words: list[Word]  # those that carry meaning
    cues: list[Word]  # negations and the like, whose meaning the words have absorbed
    heads: list[Word]  # what it reports as abnormal or advises, most telling kind only
    place: Place
    inherited: bool  # its place comes from a neighbouring fact
    names: frozenset[str] = field(init=False)
    signature: frozenset[tuple[str, int, int]] = field(init=False)  # equal if they say the same

    def __post_init__(self) -> None:
        words = self.words + self.place.words
        self.names = frozenset([w.name for w in words])
        said = [(w.name + w.setting, w.negated, w.sides) for w in words]
        self.signature = frozenset([*said, (self.role, False, -1)])

    def of_kind(self, kind: str) -> list[Word]:
        return [word for word in self.words if word.kind == kind]

    @property
    def negations(self) -> list[Word]:
        return [cue for cue in self.cues if cue.kind == "negation"]

    @property
    def marked(self) -> bool:
        """Whether it sets itself apart: "another nodule", "no other fracture"."""
        return any(cue.kind == "marker" for cue in self.cues)


def make_facts(group: list[Phrase], place: Place, inherited: bool, advising: bool) -> list[Fact]:
    """One fact, or two for "recommend biopsy of the nodule". `advising` is of the sentence."""
    everything = [word for phrase in group for word in phrase.words]
    cues = [w for w in everything if w.kind in _CUES]
    cues += [word for phrase in group for word in phrase.relations]
    # "No significant effusion" denies an effusion.
    words = [
        w for w in everything if not (w.kind in _CUES or (w.negated and w.name == "significant"))
    ]
    start, end = everything[0].start, everything[-1].end
    facts = []
    if advising and (advice := _advice(words, cues)):
        generic = any(w.name == "correlate" for w in advice)
        heads = [] if generic else [w for w in advice if _commits(w)]
        facts.append(Fact("advice", start, end, advice, cues, heads, place_of([]), False))
        if not (words := [word for word in words if word not in advice]):
            return facts
    for word in words:
        if word.negated:
            _turn_over(word)
    role, heads = _role(words, cues)
    return [*facts, Fact(role, start, end, words, cues, heads, place, inherited)]


def advises(phrase: Phrase) -> bool:
    if "advice" in phrase.kinds or "procedure" not in phrase.kinds:
        return "advice" in phrase.kinds
    if any(word.name == "reposition" for word in phrase.words):  # "pull the tube back 3 cm"
        return True
    names = {word.name for word in phrase.words} | {word.group for word in phrase.words}
    history = "finding" in phrase.kinds  # 术后4年复查
    return not history and any(map(names.issuperset, _ORDERS))


def _advice(words: list[Word], cues: list[Word]) -> list[Word]:
    """The words that say what is advised, leaving any finding that it is advised for."""
    advised = any(cue.kind == "advice" for cue in cues)
    acts = [w for w in words if advised and w.kind == "finding" and "context" in w.tags]  # "drain"
    if any(w.kind in ("finding", "quality") and w not in acts for w in words):
        return [w for w in (*words, *cues) if w.kind == "procedure" or w.group == "time"]
    procedures = [cue for cue in cues if cue.kind == "procedure"]
    unread = words and all(w.kind in ("unknown", "size") for w in words)
    return words + procedures if advised or procedures or unread else []


def _commits(word: Word) -> bool:
    """ "Biopsy", "in 6 months" and "no follow-up" are specific advice; "follow up" is not."""
    if word.kind == "procedure":
        return word.group != "generic" or word.negated
    return word.kind in ("finding", "unknown") or word.group == "time"


def _turn_over(denied: Word) -> None:
    """ "Not smooth" is irregular. A denial does not deny its own place."""
    if denied.concept.opposite and "healthy" in denied.tags:
        denied.become(denied.concept.opposite)
        denied.negated = False
    elif denied.kind in PLACES:
        denied.negated = False


def is_healthy(word: Word) -> bool:
    return word.kind == "normal" or "healthy" in word.tags


def is_abnormal(word: Word) -> bool:
    if is_healthy(word):
        return word.negated
    return word.kind in HEADS and not word.negated and "neutral" not in word.tags


def _role(words: list[Word], cues: list[Word]) -> tuple[str, list[Word]]:
    """The first that applies: a finding, a description, boilerplate, a vague finding, normality."""
    abnormal = [w for w in words if is_abnormal(w)]
    named = [w for w in abnormal if w.kind == "finding" and w.group != "generic"]
    described = [w for w in abnormal if w.kind in ("quality", "normal")]
    if (named or described) and any(map(_reassures, words)):
        named = [w for w in named if "aspect" not in w.tags]  # "normal lucency"
        described = [w for w in described if "aspect" not in w.tags]
    if heads := named or [w for w in described if "modifier" not in w.tags]:
        return "abnormal", heads
    cued = {cue.kind for cue in cues}
    if "boilerplate" in cued and not any(w.kind in ("finding", "quality", "change") for w in words):
        return "boilerplate", []
    denied = "negation" in cued
    calm = denied or any(w.negated or is_healthy(w) for w in words)
    vague = [w for w in abnormal if w.kind == "finding"] or ([] if denied else _mentions(words))
    # "A smooth 8 mm lesion" is a finding for all its smoothness.
    if described or (vague and not denied and (not calm or _specific(words))):
        return "abnormal", vague or described
    if calm:
        return "normal", []
    return ("abnormal", abnormal) if abnormal else ("fragment", [])


def _reassures(word: Word) -> bool:
    return word.name == "lesion" if word.negated else is_healthy(word)


def _mentions(words: list[Word]) -> list[Word]:
    """What is news merely by being mentioned: "axillary nodes", "involving the pleura"."""
    notable = [word for word in words if "notable" in word.tags]
    return notable or [word for word in words[:1] if word.name == "involving"]


def _specific(words: list[Word]) -> bool:
    return any(word.kind in _SPECIFICS and not word.negated for word in words)
