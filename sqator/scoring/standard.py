"""What kind of edit a span is, and which kinds count against a draft."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from sqator.records import HARMLESS, SIGNIFICANT
from sqator.scoring.method import Floats, sigmoid

# The columns of a span's logits. Categories are in the order of records.CATEGORIES.
IS_HARMLESS, IS_MAJOR, FIRST_CATEGORY = 0, 1, 2
FACTS_BRANCH = -1  # of the hybrid's head

KINDS = (
    *(("harmless", category) for category in HARMLESS),
    *((level, category) for level in ("minor", "major") for category in SIGNIFICANT),
)
IS_ERROR = np.array([level != "harmless" for level, _ in KINDS])

# A plain contradiction, such as left against right, is flagged whatever the network says.
_CERTAIN = 0.97


def chances(logits: Floats, certain: bool = False) -> NDArray[np.float64]:
    """The chance of each of KINDS."""
    harmless, major = sigmoid(logits[:FIRST_CATEGORY]).tolist()
    harmless = min(harmless, 1 - _CERTAIN) if certain else harmless
    mild, grave = map(_softmax, np.split(logits[FIRST_CATEGORY:], [len(HARMLESS)]))
    grave *= 1 - harmless
    return np.concatenate([harmless * mild, (1 - major) * grave, major * grave])


def known(category: str) -> NDArray[np.float64]:
    """The chances of a span that the facts have settled."""
    return np.array([kind == ("harmless", category) for kind in KINDS], float)


def counted(disputed: Collection[str]) -> NDArray[np.bool_]:
    """Errors count and harmless edits do not, except for a disputed category or level.

    The wrong side always counts, however minor the finding.
    """
    reverse = [name != "side" and (level in disputed or name in disputed) for level, name in KINDS]
    counts: NDArray[np.bool_] = IS_ERROR ^ np.array(reverse)
    return counts


def _softmax(logits: Floats) -> NDArray[np.float64]:
    odds = np.exp(logits.astype(np.float64) - logits.max())
    shares: NDArray[np.float64] = odds / odds.sum()
    return shares
