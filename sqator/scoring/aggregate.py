"""From span scores to the report's score."""

from collections.abc import Hashable, Sequence
from math import prod
from statistics import fmean

from sqator.scoring.folder import Aggregator


def aggregate(
    how: Aggregator, scores: Sequence[float], errors: Sequence[Hashable] | None = None
) -> float:
    """`errors` names each span's error, so that one that is repeated counts once."""
    if not scores:
        return 1.0
    if how == "average":  # equation 8
        return fmean(scores)
    if how == "minimum":  # equation 9
        return min(scores)
    lowest: dict[Hashable, float] = {}
    for error, score in zip(errors or range(len(scores)), scores, strict=True):
        lowest[error] = min(score, lowest.get(error, 1.0))
    worst, *others = sorted(lowest.values())
    # A span above one half leaves the score alone, so rewordings never add up to an error.
    return worst * prod(min(1.0, 0.5 + score) for score in others)
