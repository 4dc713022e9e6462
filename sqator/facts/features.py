"""Turn what was observed about a span into the numbers that the model learns from."""

from math import log1p

from sqator.facts.bags import Bags, Held, exchanged
from sqator.facts.matching import competes
from sqator.facts.notes import CATEGORY, HINTS, Noted
from sqator.facts.roles import ROLES
from sqator.facts.spelling import spelling_features
from sqator.records import Span

_NOTED = {name: i for i, name in enumerate((*CATEGORY, *HINTS))}
_SLOTS = (
    *("side", "anatomy", "position", "finding", "quality"),
    *("size", "degree", "certainty", "change", "unknown"),
)
_HIGHEST = 3.0
FEATURES = (
    *_NOTED,
    *(f"{view}_{slot}" for slot in _SLOTS for view in ("lost", "replaced", "gone")),
    *(f"role_{role}" for role in ROLES),
    *("addition", "deletion", "impression", "other_section", "longer", "shorter"),
    *("negation_gap", "competing", "exchanged", "facts_kept", "lost_normal", "unknown_normal"),
    *("difference", "sentence_difference", "unknown_in_draft"),
    *("overlap", "sounds_alike", "spelt_alike", "one_character"),
)


def span_features(
    span: Span, section: str, bags: Bags, notes: list[Noted], nearby: bool
) -> list[float]:
    """`nearby` says that a difference was found in the span's sentence."""
    old, new = bags
    lengths = [log1p(len(text.encode())) / 2.5 for text in (span.junior_text, span.senior_text)]
    touched = old.touched + new.touched
    roles = [{stated.fact.role for stated in bag.touched} for bag in bags]
    calm = [w for s, w in old.lost + new.lost if s.fact.role in ("normal", "boilerplate")]
    unknown = [any(w.kind == "unknown" for _, w in bag.words) for bag in bags]
    paired = not (old.moved or new.moved)
    values = [  # line by line as in FEATURES
        *_noted(notes),
        *_bagged(bags, paired),
        *(((role in roles[0]) + (role in roles[1])) / 2 for role in ROLES),
        *(not span.junior_text, not span.senior_text, section == "impression", section == "other"),
        *(max(lengths), min(lengths)),
        bool(old.negations) != bool(new.negations),
        paired and any(competes(a, b) for _, a in old.lost[:20] for _, b in new.lost[:20]),
        paired and exchanged(bags),
        sum(not s.changed for s in touched) / len(touched) if touched and paired else 1,
        *(log1p(len(calm)), log1p(sum(word.kind == "unknown" for word in calm))),
        max((note.weight for _, note in notes if note.kind in CATEGORY), default=0),
        *(nearby, unknown[0] and not unknown[1]),
        *spelling_features(span.junior_text, span.senior_text),
    ]
    return [_HIGHEST if value > _HIGHEST else float(value) for value in values]


def _noted(notes: list[Noted]) -> list[float]:
    """The strongest note of each kind counts in full, and the others a little."""
    values = [0.0] * len(_NOTED)
    for _, note in notes:
        i = _NOTED[note.kind]
        values[i] = max(values[i], note.weight) + 0.25 * min(values[i], note.weight)
    return values


def _bagged(bags: Bags, paired: bool) -> list[float]:
    lost, gained = _by_slot(bags[0].lost), _by_slot(bags[1].lost)
    if not (lost or gained):
        return [0.0] * (3 * len(_SLOTS))
    gone = _by_slot(bags[0].gone + bags[1].gone)
    values = []
    for slot in _SLOTS:
        counts = lost.get(slot, 0), gained.get(slot, 0)
        values += [log1p(max(counts)), paired * log1p(min(counts)), log1p(gone.get(slot, 0))]
    return values


def _by_slot(found: list[Held]) -> dict[str, float]:
    """Count the words of findings by kind. Two Chinese characters make an unknown word."""
    counts: dict[str, float] = {}
    for stated, word in found:
        empty = word.group == "generic" or "neutral" in word.tags
        if stated.fact.role in ("abnormal", "fragment") and not empty:
            kind = "size" if word.kind == "count" else word.kind
            half = kind == "unknown" and not word.name.isascii()
            counts[kind] = counts.get(kind, 0) + (0.5 if half else 1)
    return counts
