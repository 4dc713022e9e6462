"""What a comparison can observe about a changed fact. Each kind of note is also a feature."""

from typing import NamedTuple

from sqator.facts.reports import Stated
from sqator.facts.words import Word

# Observations that are differences, and their category. "missed" is "false" if the draft says it.
CATEGORY = {
    "side": "side",
    "side_normal": "side",  # of a statement of normality
    "site": "site",  # two sites of one organ or system
    "site_far": "site",
    "site_part": "site",
    "position": "site",
    "site_listed": "site",  # a list of sites gains or loses one
    "size": "size",
    "count": "size",
    "degree": "degree",
    "grade": "degree",
    "certainty": "certainty",
    "change": "change",
    "opposite": "nature",
    "shape": "nature",
    "relation": "nature",  # "toward" against "away from"
    "flipped": "nature",  # a negation added to words that state no finding
    "finding": "nature",  # one of the two only describes, as "nodule" does
    "diagnosis": "nature",
    "both_described": "nature",  # each version says something of it that the other does not
    "unlike": "nature",  # abnormal in both versions, in words that share nothing
    "advice": "advice",
    "advice_unknown": "advice",
    "denied": "missed",
    "absent_finding": "missed",
    "absent_quality": "missed",
    "absent_shape": "missed",
    "absent_vague": "missed",
    "absent_unknown": "missed",
    "absent_place": "missed",  # the other report has the finding, but nothing at this place
    "absent_listed": "missed",  # one of a list of sites or shapes
    "absent_beside": "missed",  # named beside a finding that both reports have
    "normal_replaced": "missed",
}
# Observations that only inform the model.
HINTS = (
    "swapped",  # an attribute has a rival, but a neighbouring fact has it still
    "narrower",  # the other report has a wider or narrower term
    "resembles",  # the other report has what may be its description or diagnosis
    *("hedge_gap", "hedge_added", "size_ratio"),  # how far apart, by weight
    # An attribute that the other report lacks, by kind.
    *("extra_side", "extra_anatomy", "extra_position", "extra_finding", "extra_quality"),
    *("extra_size", "extra_count", "extra_degree", "extra_change", "extra_unknown", "extra_normal"),
    "both_unknown",  # as "both_described", in unknown words
    "fragment",  # attributes of no finding, which the other report lacks
    # The circumstances of an absent finding; see `findings._circumstances`.
    *("calm", "incidental", "follow_on", "place_abnormal", "place_normal", "elsewhere", "measured"),
    "denies_loosely",  # "no large effusion" against "effusion"
    *("far_partner", "far_extra"),  # only an unedited fact supports it; what it adds to that
    *("closest", "contradicted", "repeated"),  # more circumstances
    "vague_advice",
)


class Note(NamedTuple):
    kind: str
    stated: Stated
    words: list[Word]
    other: Stated | None = None  # its counterpart in the other report
    rivals: list[Word] = []  # noqa: RUF012  (never changed)
    weight: float = 1.0  # less than 1 where a harmless reading is likely too


DRAFT, FINAL = 0, 1
Noted = tuple[int, Note]  # with the version that the note is about
