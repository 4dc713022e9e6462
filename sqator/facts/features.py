"""Turn what was observed about a span into the numbers that the model learns from."""

from math import log1p

from sqator.facts.bags import ROLES, SLOTS, Bag, by_slot, exchanged
from sqator.facts.matching import competes
from sqator.facts.notes import CATEGORY, HINTS, Note
from sqator.facts.spelling import spelling_features
from sqator.records import Span

_NOTED = (*CATEGORY, *HINTS)
FEATURES = (
    *_NOTED,
    *(f"{view}_{slot}" for slot in SLOTS for view in ("lost", "replaced", "gone")),
    *(f"role_{role}" for role in ROLES),
    *("addition", "deletion", "impression", "other_section"),
    *("longer", "shorter", "negation_gap", "competing", "exchanged", "facts_kept", "lost_normal"),
    *("unknown_normal", "difference", "sentence_difference", "unknown_in_draft"),
    *("overlap", "sounds_alike", "spelt_alike", "one_character"),
)
_POSITION = {name: i for i, name in enumerate(_NOTED)}


def span_features(
    span: Span, section: str, bags: tuple[Bag, Bag], notes: list[tuple[int, Note]], nearby: bool
) -> list[float]:
    """`nearby` says that a difference was found in the span's sentence."""
    lengths = [log1p(len(text.encode())) / 2.5 for text in (span.junior_text, span.senior_text)]
    negations = [sum(cue.kind == "negation" for cue in bag.cues) for bag in bags]
    touched = bags[0].touched + bags[1].touched
    calm = [w for bag in bags for s, w in bag.lost if s.fact.role in ("normal", "boilerplate")]
    unknown = [any(w.kind == "unknown" for _, w in bag.words) for bag in bags]
    paired = not (bags[0].moved or bags[1].moved)
    values = [
        *_noted(notes),
        *_bagged(bags, paired),
        *(sum(any(s.fact.role == role for s in b.touched) for b in bags) / 2 for role in ROLES),
        *(not span.junior_text, not span.senior_text),
        *(section == "impression", section == "other", max(lengths), min(lengths)),
        (negations[0] > 0) != (negations[1] > 0),
        paired and any(competes(a, b) for _, a in bags[0].lost[:20] for _, b in bags[1].lost[:20]),
        paired and exchanged(bags),
        sum(not s.changed for s in touched) / len(touched) if touched and paired else 1,
        log1p(len(calm)),
        log1p(sum(word.kind == "unknown" for word in calm)),
        max((note.weight for _, note in notes if note.kind in CATEGORY), default=0),
        nearby,
        unknown[0] and not unknown[1],
        *spelling_features(span.junior_text, span.senior_text),
    ]
    return [3.0 if value > 3 else float(value) for value in values]


def _noted(notes: list[tuple[int, Note]]) -> list[float]:
    """The strongest note of each kind counts in full, and the others a little."""
    values = [0.0] * len(_NOTED)
    for _, note in notes:
        i = _POSITION[note.kind]
        values[i] = max(values[i], note.weight) + 0.25 * min(values[i], note.weight)
    return values


def _bagged(bags: tuple[Bag, Bag], paired: bool) -> list[float]:
    lost, gained = by_slot(bags[0].lost), by_slot(bags[1].lost)
    gone = by_slot(bags[0].gone + bags[1].gone)
    values = []
    for slot in SLOTS:
        counts = lost.get(slot, 0), gained.get(slot, 0)
        values += [log1p(max(counts)), paired * log1p(min(counts)), log1p(gone.get(slot, 0))]
    return values
