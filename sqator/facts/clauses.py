"""Group a sentence's phrases into facts, so that each attribute belongs to one finding."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from sqator.facts.phrases import HEADS, LONGEST, Phrase, read_phrases
from sqator.facts.places import PLACES, Place, is_level, mark_sides, place_of
from sqator.facts.terms import Lexicon
from sqator.facts.words import Word

_PREDICATES = HEADS | {"normal", "negation", "advice", "boilerplate"}
_AMOUNTS = frozenset(("size", "count", "degree", "change"))
_STRUCTURAL = frozenset(
    ("negation", "aspect", "setting", "comparison", "marker", "advice", "procedure", "boilerplate")
)
_ORDERS = (("follow up", "time"), ("urgent", "consultation"), ("urgent", "biopsy"), ("probable",))
_LISTS = ("and", "or", "comma")


@dataclass(eq=False, slots=True, repr=False)
class Fact:
    """One finding, denial, statement of normality or piece of advice."""

    role: str  # abnormal, normal, advice, boilerplate, or fragment (attributes with no finding)
    start: int
    end: int
    words: list[Word]  # those that carry meaning
    cues: list[Word]  # negations and the like, whose meaning the words have absorbed
    heads: list[Word]  # what it reports as abnormal, most telling kind only
    place: Place
    inherited: bool  # its place comes from the fact before it
    names: frozenset[str] = field(init=False)
    signature: frozenset[tuple[str, int, int]] = field(init=False)

    def __post_init__(self) -> None:
        words = self.words + self.place.words
        self.names = frozenset(w.name for w in words)
        said = ((w.name + w.setting, w.negated, w.sides) for w in words)
        self.signature = frozenset((*said, (self.role, False, -1)))

    def of_kind(self, kind: str) -> list[Word]:
        return [word for word in self.words if word.kind == kind]


@lru_cache(maxsize=4096)  # reports repeat their templates; facts are never changed once read
def read_facts(lexicon: Lexicon, sentence: str, label: str = "") -> list[Fact]:
    """`label` is the "L4-5:" or "Right breast:" that an earlier sentence of the line began with."""
    if len(sentence) < 40 and sentence.endswith((":", "：")):  # "Lymph nodes and masses:"
        return []
    phrases = read_phrases(lexicon, sentence)
    _read_comparisons(lexicon, phrases)
    advising = any(map(_advises, phrases))
    groups = _group(phrases)
    places = [place_of(mark_sides(group)) for group in groups]
    labelled = _label_place(lexicon, label) if label else None
    facts: list[Fact] = []
    for i, group in enumerate(groups):
        if lent := _lender(groups, places, i) or (not places[i].organs and labelled):
            places[i] = places[i].within(lent)
        elif (levels := _levels(places[i - 1] if i else labelled)) and not _levels(places[i]):
            places[i] = places[i].within(place_of(levels))
        facts += _facts(group, places[i], bool(lent), advising)
    return facts


def _label_place(lexicon: Lexicon, label: str) -> Place | None:
    """Its words are outside the sentence, so they get no width."""
    place = place_of([replace(w, start=0, end=0) for w in mark_sides(read_phrases(lexicon, label))])
    return place if place.sides or _levels(place) else None


def _levels(place: Place | None) -> list[Word]:
    return [word for word in place.organs if is_level(word)] if place else []


def _advises(phrase: Phrase) -> bool:
    """Some advice needs no verb of advising: "repeat CT in 6 months", "pull back 3 cm"."""
    if "procedure" not in phrase.kinds:
        return "advice" in phrase.kinds
    if "finding" in phrase.kinds and "advice" not in phrase.kinds:  # 术后4年复查 is history
        return any(word.name == "reposition" for word in phrase.words)
    names = {word.name for word in phrase.words} | {word.group for word in phrase.words}
    return "advice" in phrase.kinds or "reposition" in names or any(map(names.issuperset, _ORDERS))


def _read_comparisons(lexicon: Lexicon, phrases: list[Phrase]) -> None:
    """Beside a comparison, "enlarged" means "worse"."""
    comparing = False
    told = any("change" in phrase.kinds for phrase in phrases)
    for phrase in phrases:
        if "comparison" in phrase.kinds or (comparing and not told):
            comparing = comparing or phrase.kinds.isdisjoint(("finding", "quality", "change"))
            if "comparison" in phrase.kinds and not told and "size" not in phrase.kinds:
                trends = [w for w in phrase.relations if w.concept.tags & {"worse", "better"}]
                for word in trends[:1]:  # "less than before"
                    phrase.relations.remove(word)
                    phrase.words = sorted([*phrase.words, word], key=lambda w: w.start)
                    word.become(lexicon.concepts[min(word.concept.tags & {"worse", "better"})])
                if trends:
                    phrase.kinds.add("change")
                    continue
            for word in phrase.words:
                for trend in word.concept.tags & {"worse", "better"}:
                    if word.negated:
                        for cue in (w for w in phrase.words if w.kind == "negation"):
                            cue.become(lexicon.concepts["stable"])
                    word.become(lexicon.concepts["stable" if word.negated else trend])
                    word.negated = False
            phrase.kinds = {word.kind for word in phrase.words}


def _group(phrases: list[Phrase]) -> list[list[Phrase]]:
    groups: list[list[Phrase]] = []
    waiting: list[Phrase] = []
    for i, phrase in enumerate(phrases):
        following = phrases[i + 1] if i + 1 < len(phrases) else None
        previous = groups[-1] if groups and not waiting else None
        if following and _short(waiting) and _leads_on(previous, phrase, following):
            waiting.append(phrase)
        elif groups and _short(groups[-1]) and _follows_on(groups[-1], [*waiting, phrase]):
            groups[-1] += [*waiting, phrase]
            waiting = []
        else:
            groups.append([*waiting, phrase])
            waiting = []
    return groups


def _short(phrases: list[Phrase]) -> bool:
    return len(phrases) < 2 or sum(len(phrase.words) for phrase in phrases) < 1.5 * LONGEST


def _leads_on(previous: list[Phrase] | None, phrase: Phrase, following: Phrase) -> bool:
    """Whether a phrase is the start of the next one: "liver and spleen are normal"."""
    if following.joint == "stop":
        return False
    if phrase.kinds.isdisjoint(HEADS | {"normal", "boilerplate"}):
        if "change" in phrase.kinds and "anatomy" in phrase.kinds and following.joint == "clause":
            return False
        if previous is None or phrase.joint == "stop":
            return True
        if phrase.verb == 0 and phrase.joint == "comma":  # "a nodule, 9 mm, is seen in the lung"
            return False
        if phrase.joint in _LISTS and previous[-1].words[-1].kind in PLACES:
            return False
        return phrase.kinds.isdisjoint(_AMOUNTS | {"certainty"}) and following.joint != "clause"
    # "Patchy and linear opacities", "条片状、索条状高密度影"
    adjectives = phrase.words[-1].kind == "quality" and "finding" not in phrase.kinds
    first = following.words[0]
    statement = first.article or min(phrase.verb, following.verb) >= 0
    return adjectives and following.joint in _LISTS and first.kind in HEADS and not statement


def _follows_on(group: list[Phrase], phrases: list[Phrase]) -> bool:
    """Whether phrases only say more about the finding before: "边界清", "measuring 8 mm"."""
    words = [word for phrase in phrases for word in phrase.words]
    kinds = {word.kind for word in words}
    if not kinds.isdisjoint(("advice", "marker")):
        return False
    if "boilerplate" in kinds:  # an aside such as "(thin slice 31)" must not part a finding
        return kinds.isdisjoint(HEADS | PLACES)
    if kinds.isdisjoint(_PREDICATES):
        sized = "size" in kinds and any("size" in phrase.kinds for phrase in group)
        return not (sized and not kinds.isdisjoint(PLACES))
    findings = [word for word in words if word.kind == "finding"]
    if any(word.group != "generic" or word.negated for word in findings):
        return False
    if findings and (phrases[0].joint != "clause" or phrases[-1].verb >= 0):
        return False
    if any(w.kind == "anatomy" and "notable" in w.concept.tags for w in words):
        return False
    if phrases[-1].verb >= 0 and "quality" in kinds and not kinds.isdisjoint(PLACES):
        return False
    sites = any(w.kind == "anatomy" and "part" not in w.concept.tags for w in words)
    return not (sites or "side" in kinds)


def _lender(groups: list[list[Phrase]], places: list[Place], i: int) -> Place | None:
    """The place that a fact with no organ of its own shares with its neighbour."""
    if places[i].organs:
        return None
    if i and places[i - 1].words:
        return places[i - 1]
    if not places[i].words and i + 1 < len(groups):
        following = groups[i + 1]
        trailing = (
            following[-1].words[-1].kind in PLACES and following[0].words[0].kind not in PLACES
        )
        if following[0].joint in ("and", "or") and trailing:
            return places[i + 1]
    return None


def _facts(group: list[Phrase], place: Place, inherited: bool, advising: bool) -> list[Fact]:
    everything = [word for phrase in group for word in phrase.words]
    cues = [w for w in everything if w.kind in _STRUCTURAL]
    cues += [word for phrase in group for word in phrase.relations]
    words = [w for w in everything if w.kind not in _STRUCTURAL]
    words = [w for w in words if not (w.negated and w.name == "significant")]
    start, end = everything[0].start, everything[-1].end
    facts = []
    if advising and (advice := _advice(words, cues)):
        generic = any(w.name == "correlate" for w in advice)
        heads = [] if generic else [w for w in advice if _commits(w)]
        facts.append(Fact("advice", start, end, advice, cues, heads, place_of([]), False))
        if not (words := [word for word in words if word not in advice]):
            return facts
    for word in words:
        _turn_over(word)
    role, heads = _role(words, cues)
    return [*facts, Fact(role, start, end, words, cues, heads, place, inherited)]


def _advice(words: list[Word], cues: list[Word]) -> list[Word]:
    """The words that say what is advised, leaving any finding that it is advised for."""
    advised = any(cue.kind == "advice" for cue in cues)
    acts = [w for w in words if w.kind == "finding" and "context" in w.concept.tags and advised]
    if any(w.kind in ("finding", "quality") and w not in acts for w in words):
        return [w for w in (*words, *cues) if w.kind == "procedure" or w.group == "time"]
    procedures = [cue for cue in cues if cue.kind == "procedure"]
    unread = words and all(w.kind in ("unknown", "size") for w in words)
    return words + procedures if advised or procedures or unread else []


def _commits(word: Word) -> bool:
    if word.kind == "procedure":
        return word.group != "generic" or word.negated
    return word.kind in ("finding", "unknown") or word.group == "time"


def _turn_over(word: Word) -> None:
    """ "Not smooth" is irregular. A denial does not deny its own place."""
    if word.negated and word.concept.opposite and "healthy" in word.concept.tags:
        word.become(word.concept.opposite)
        word.negated = False
    elif word.kind in PLACES:
        word.negated = False


def is_abnormal(word: Word) -> bool:
    if word.kind == "normal" or "healthy" in word.concept.tags:
        return word.negated
    return word.kind in HEADS and not word.negated and "neutral" not in word.concept.tags


def _reassures(word: Word) -> bool:
    if word.negated:
        return word.name == "lesion"
    return word.kind == "normal" or "healthy" in word.concept.tags


def _role(words: list[Word], cues: list[Word]) -> tuple[str, list[Word]]:
    abnormal = [w for w in words if is_abnormal(w)]
    calm = any(w.negated or w.kind == "normal" or "healthy" in w.concept.tags for w in words)
    named = [w for w in abnormal if w.kind == "finding" and w.group != "generic"]
    described = [w for w in abnormal if w.kind in ("quality", "normal")]
    if any(map(_reassures, words)):
        named = [w for w in named if "aspect" not in w.concept.tags]  # "normal lucency"
        described = [w for w in described if "aspect" not in w.concept.tags]
    telling = [w for w in described if "modifier" not in w.concept.tags]
    if named or telling:
        return "abnormal", named or telling
    denied = any(w.kind == "negation" for w in cues)
    stated = any(w.kind in ("finding", "quality", "change") for w in words)
    if not stated and any(cue.kind == "boilerplate" for cue in cues):
        return "boilerplate", []
    vague = [w for w in abnormal if w.kind == "finding"]
    vague = vague or [w for w in words if "notable" in w.concept.tags and not denied]
    vague = vague or [w for w in words[:1] if w.name == "involving" and not denied]
    told = any(w.kind in ("size", "count", "certainty", "change") and not w.negated for w in words)
    if described or (vague and (not (calm or denied) or (told and not denied))):
        return "abnormal", vague or described
    if calm or denied:
        return "normal", []
    return ("abnormal", abnormal) if abnormal else ("fragment", [])
