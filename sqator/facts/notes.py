"""What a comparison can observe about a changed fact."""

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
    "both_described": "nature",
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
    "absent_listed": "missed",
    "absent_beside": "missed",  # named beside a finding that both reports have
    "normal_replaced": "missed",
}
# Observations that only inform the model.
HINTS = (
    *("swapped", "narrower", "resembles", "hedge_gap", "hedge_added", "size_ratio"),
    *("extra_side", "extra_anatomy", "extra_position", "extra_finding", "extra_quality"),
    *("extra_size", "extra_count", "extra_degree", "extra_change", "extra_unknown", "extra_normal"),
    *("both_unknown", "fragment", "calm"),
    *("incidental", "follow_on", "place_abnormal", "place_normal", "elsewhere", "measured"),
    *(
        "denies_loosely",
        "far_partner",
        "far_extra",
        "closest",
        "contradicted",
        "repeated",
        "vague_advice",
    ),
)


class Note(NamedTuple):
    kind: str
    stated: Stated
    words: list[Word]
    other: Stated | None = None  # its counterpart in the other report
    rivals: list[Word] = []  # noqa: RUF012  (never changed)
    weight: float = 1.0
