"""When two words say the same, and when they compete for one slot of a fact."""

from collections.abc import Iterable, Set

from rapidfuzz.distance import OSA

from sqator.facts.places import related
from sqator.facts.reports import Stated
from sqator.facts.roles import Fact, is_abnormal
from sqator.facts.words import HEADS, Word

RANK_GAP = 0.9  # mild-to-moderate agrees with both of its neighbours
_UNHEDGED = 4.0

# How a fact reports a finding: not at all, in a wider or narrower term, or in the same one.
UNREPORTED, LOOSELY, EXACTLY = range(3)


def agrees(a: Word, b: Word) -> bool:
    if a.setting and b.setting and a.setting != b.setting:  # low on T1, low on T2
        return False
    if a.name == b.name and a.group == b.group:
        return a.negated == b.negated
    kind = a.kind
    if kind != b.kind:
        trend = a.name in b.tags or b.name in a.tags  # "larger" and "enlarged"
        return trend and a.negated == b.negated
    if kind == "size":
        return a.group == b.group and not _differs_materially(a, b)
    if kind in ("degree", "certainty"):
        return a.group == b.group == "" and abs(a.value - b.value) < RANK_GAP
    if kind == "count":  # a rank of 0 is "several"
        return a.value == b.value or (a.value * b.value == 0 and a.value + b.value != 1)
    if kind == "unknown":
        return a.negated == b.negated and _one_slip_apart(a.name, b.name)
    return a.negated == b.negated and related(a, b)


def _differs_materially(a: Word, b: Word) -> bool:
    """By more than 20%, and a length also by more than 2 mm."""
    gap = abs(a.value - b.value)
    return gap > 0.2 * min(a.value, b.value) + 1e-9 and (a.group != "length" or gap > 2.001)


def _one_slip_apart(a: str, b: str) -> bool:
    return min(len(a), len(b)) > 4 and OSA.distance(a, b, score_cutoff=1) <= 1


def competes(a: Word, b: Word) -> bool:
    """Whether two words that do not agree cannot both describe one finding."""
    if a.setting and b.setting and a.setting != b.setting:
        return False
    if a.name in b.concept.excludes:
        return not (a.negated or b.negated)
    if a.group == "relation":  # "toward" competes only with what it excludes
        return False
    if a.kind != b.kind:  # "new" against "decreased"
        return "change" in (a.kind, b.kind) and "level" in (a.group, b.group)
    if a.negated != b.negated:
        return a.kind in ("finding", "quality", "normal", "change") and related(a, b)
    if a.negated:  # any two things can be denied together
        return False
    if a.kind == "quality":
        return bool(a.group) and a.group == b.group and a.name not in b.concept.resembles
    if a.kind == "finding":
        return "generic" not in (a.group, b.group)
    if a.kind == "anatomy":
        return ("part" in a.tags) == ("part" in b.tags)
    return a.group == b.group and a.kind not in ("unknown", "normal")


def holds(fact: Fact, word: Word) -> bool:
    """Whether a fact says what a word does."""
    if word.kind == "unknown" and len(word.name) == 1:  # no need to try each word
        return (word.name, word.negated, 0) in fact.signature
    if word.kind == "change" and (changes := fact.of_kind("change")):
        return any(agrees(word, other) for other in changes)  # "enlarged, stable" is not "worse"
    for other in fact.words:  # the hottest loop, so it skips the call where it can
        if (other.kind == word.kind or "change" in (word.kind, other.kind)) and agrees(word, other):
            return True
    return False


def held(word: Word, among: Iterable[Stated]) -> bool:
    return any(holds(stated.fact, word) for stated in among)


def reports(fact: Fact, heads: list[Word]) -> int:
    """How a fact reports these findings. Of unknown words it must have more than half."""
    if fact.role != "abnormal":
        return UNREPORTED
    found = [head for head in heads if holds(fact, head)]
    if not found or (heads[0].kind == "unknown" and 2 * len(found) <= len(heads)):
        return UNREPORTED
    return EXACTLY if any(head.name in fact.names for head in found) else LOOSELY


def resembles(a: Fact, b: Fact) -> bool:
    """Whether one fact could be the other's description, diagnosis or vaguer name."""
    if any(f.heads[0].group == "generic" or f.heads[0].kind == "anatomy" for f in (a, b)):
        return True
    return any(
        is_abnormal(word)
        and word.group != "generic"
        and (word.name in b.names or not word.concept.resembles.isdisjoint(b.names))
        for word in a.words
        if word.kind != "unknown"
    )


def opposed(a: Fact, b: Fact) -> bool:
    """A patchy dense area and a patchy lucent one are two findings."""
    ours = [w for w in a.heads if w.kind == "quality" and w.group != "shape" and not holds(b, w)]
    return any(competes(w, v) and not holds(a, v) for w in ours for v in b.heads)


def denies(denied: Word, stated: Word) -> bool:
    """ "No mass" denies a tumour, but "no tumour" does not deny a mass."""
    if stated.negated or (denied.setting and stated.setting not in ("", denied.setting)):
        return False
    return denied.name == stated.name or denied.name in stated.concept.lineage


def denied_words(fact: Fact) -> list[Word]:
    """What a fact says is absent. "No stent stenosis" does not deny the stent."""
    words = [w for w in fact.words if w.negated and w.kind in HEADS and not is_abnormal(w)]
    words = [w for w in words if w.group != "generic"]
    return [w for w in words if "context" not in w.tags] or words


def certainty(fact: Fact) -> float:
    return min((w.value for w in fact.words if w.kind == "certainty"), default=_UNHEDGED)


def overlap(a: Set[str], b: Set[str]) -> float:
    """Jaccard's index."""
    return len(a & b) / (len(a | b) or 1)


def likeness(a: Fact, b: Fact) -> float:
    """Dice's coefficient of their concepts."""
    return 2 * len(a.names & b.names) / (len(a.names) + len(b.names) or 1)
