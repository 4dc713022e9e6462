"""Otsu's threshold (SQator paper, 4.1.2)."""

from collections.abc import Iterable, Sequence

import numpy as np

from sqator.records import Result


def otsu(scores: Sequence[float]) -> float:
    """The cut with the greatest variance between the two groups, midway between neighbours."""
    values, counts = np.unique(scores, return_counts=True)
    if len(values) < 2:
        return 0.5
    below, total = np.cumsum(counts)[:-1], counts.sum()
    sums = np.cumsum(values * counts)
    gap = sums[:-1] / below - (sums[-1] - sums[:-1]) / (total - below)
    best = np.argmax(below * (total - below) * gap**2)
    return float(values[best] + values[best + 1]) / 2


def fit_threshold(results: Iterable[Result]) -> float:
    """A pair with no spans is qualified at any threshold, so it has no say."""
    return otsu([result["qa_score"] or 0.0 for result in results if result["spans"]])
