"""Accuracy figures with 95% intervals. The positive class is the unqualified draft."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqator.records import LEVELS, Pair, Result, Span
from sqator.text.labels import edit_of, overlap

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

# The share of unqualified drafts in the SQator paper, and of major discrepancies in US practice.
BASE_RATES = {"precision_at_14_percent": 0.14, "precision_at_1.5_percent": 0.015}
_RESAMPLES = 1000
_Z = 1.959964


class Figure(NamedTuple):
    """All None where the data cannot give the figure."""

    value: float | None
    low: float | None
    high: float | None


def report_figures(pairs: Sequence[Pair], results: Sequence[Result]) -> dict[str, Figure]:
    """Figures on the pairs that were scored."""
    scored = [(p, r) for p, r in zip(pairs, results, strict=True) if r["qa_score"] is not None]
    bad = np.array([not pair.qualified for pair, _ in scored], bool)
    flagged = np.array([not result["qualified"] for _, result in scored], bool)
    return verdict_figures(bad, flagged, np.array([result["qa_score"] for _, result in scored]))


def verdict_figures(bad: Flags, flagged: Flags, scores: Numbers) -> dict[str, Figure]:
    cells = np.array([bad & flagged, ~bad & flagged, bad & ~flagged, ~bad & ~flagged], float)
    area = auc(scores, bad)

    def figures(weights: Numbers) -> dict[str, float]:
        tp, fp, fn, tn = cells @ weights
        recall, alarms = tp / (tp + fn), fp / (fp + tn)
        return {
            # A class that is never predicted has precision 0, as in the paper's Table 1.
            "macro_precision": (tp / max(tp + fp, 1) + tn / max(tn + fn, 1)) / 2,
            "macro_recall": (recall + 1 - alarms) / 2,
            "macro_f1": tp / (2 * tp + fp + fn) + tn / (2 * tn + fp + fn),
            "auc": area(weights),
        } | {
            name: rate * recall / (rate * recall + (1 - rate) * alarms)
            for name, rate in BASE_RATES.items()
        }

    return {
        "accuracy": proportion((bad == flagged).sum(), len(bad)),
        "false_negative_rate": proportion((bad & ~flagged).sum(), bad.sum()),
        "false_positive_rate": proportion((~bad & flagged).sum(), (~bad).sum()),
    } | _bootstrap(figures, len(bad))


def span_figures(
    pairs: Sequence[Pair], results: Sequence[Result], threshold: float
) -> dict[str, Figure]:
    """Figures on the pairs that have span labels. Whole pairs are resampled."""
    labelled = [(pair, result) for pair, result in zip(pairs, results, strict=True) if pair.edits]
    if not labelled:
        return {}
    counts = np.zeros((8, len(labelled)))
    owners, scores, bad = [], [], []
    for i, (pair, result) in enumerate(labelled):
        edits = [edit for edit in pair.edits or () if edit.level]
        spans = [(shown, Span.of(shown)) for shown in result["spans"]]
        flagged = [(shown, span) for shown, span in spans if shown["score"] < threshold]
        hits = [(shown, edit) for shown, span in flagged if (edit := edit_of(span, edits))]
        named = [(shown, edit) for shown, edit in hits if shown["category"] and edit.category]
        counts[:, i] = (
            *(len(hits), len(flagged)),
            *(sum(any(overlap(span, edit) for _, span in flagged) for edit in edits), len(edits)),
            *(sum(shown["category"] == edit.category for shown, edit in named), len(named)),
            sum(shown["level"] == LEVELS[edit.level] for shown, edit in hits),
            sum(shown["level"] is not None for shown, _ in hits),
        )
        owners += [i] * len(spans)
        scores += [shown["score"] for shown, _ in spans]
        bad += [edit_of(span, edits) is not None for _, span in spans]
    area, owner = auc(np.array(scores), np.array(bad, bool)), np.array(owners, int)

    def figures(weights: Numbers) -> dict[str, float]:
        totals = counts @ weights
        precision, recall, category, level = totals[::2] / totals[1::2]
        return {
            "precision": precision,
            "recall": recall,
            "f1": 2 * precision * recall / max(precision + recall, 1e-12),
            "auc": area(weights[owner]),
            "category_accuracy": category,
            "level_accuracy": level,
        }

    return _bootstrap(figures, len(labelled))


def proportion(count: int, total: int) -> Figure:
    """With Wilson's interval, which stays honest at none and at all."""
    if not total:
        return Figure(None, None, None)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * (count * (total - count) / total + _Z**2 / 4) ** 0.5 / (total + _Z**2)
    return _rounded(count / total, max(0, centre - half), centre + half)


def auc(scores: Numbers, bad: Flags) -> Callable[[Numbers], float]:
    """The AUC as a function of the items' weights, so that resampling sorts only once."""
    ranks = np.unique(scores, return_inverse=True)[1]

    def weighted(weights: Numbers) -> float:
        bads, goods = np.bincount(ranks, weights * bad), np.bincount(ranks, weights * ~bad)
        return float(goods @ (bads.cumsum() - bads / 2) / (bads.sum() * goods.sum()))

    return weighted


def _bootstrap(figures: Callable[[Numbers], dict[str, float]], count: int) -> dict[str, Figure]:
    rng = np.random.default_rng(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        actual = figures(np.ones(count))
        samples = [
            figures(np.bincount(rng.integers(count, size=count), minlength=count).astype(float))
            for _ in range(_RESAMPLES)
        ]
    return {
        name: Figure(None, None, None)
        if np.isnan(value)
        else _rounded(value, *np.nanpercentile([sample[name] for sample in samples], [2.5, 97.5]))
        for name, value in actual.items()
    }


def _rounded(*values: float) -> Figure:
    return Figure(*(round(float(value), 4) for value in values))
