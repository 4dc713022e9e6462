"""Cross-validate stage 2, and compare figures fold by fold."""

import warnings
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from sklearn.model_selection import StratifiedGroupKFold

from sqator.cohan.features import Features
from sqator.cohan.fit import fit_svm
from sqator.cohan.model import THRESHOLD
from sqator.comparison.roc import Verdicts
from sqator.comparison.tables import Row, Tested
from sqator.errors import InputError
from sqator.evaluation.metrics import Figure, Flags, Numbers, auc
from sqator.records import Pair

FOLDS = 10
_ALPHA = 0.05
_BETTER = {"f1": 1, "fnr": -1, "auc": 1, "accuracy": 1}  # the sign of an improvement


class Folds(NamedTuple):
    bad: Flags
    fold: NDArray[np.int64]  # of each pair

    def validate(self, rows: Sequence[Features], c: float) -> Verdicts:
        """Each pair's score comes from the SVM that was fitted without its fold."""
        scores = np.zeros(len(rows))
        for fold in np.unique(self.fold):
            seen = self.fold != fold
            svm = fit_svm(list(compress(rows, seen)), (~self.bad[seen]).tolist(), c)
            scores[~seen] = [svm.score(row) for row in compress(rows, ~seen)]
        return Verdicts(self.bad, scores, THRESHOLD)

    def cells(self, own: Verdicts, baselines: Sequence[Verdicts] = ()) -> Row:
        figures, others = self._figures(own), [self._figures(other) for other in baselines]
        return {
            name: compare_folds(figures[:, i], [other[:, i] for other in others], sign)
            for i, (name, sign) in enumerate(_BETTER.items())
        }

    def _figures(self, verdicts: Verdicts) -> Numbers:
        """A row for each fold, in the order of _BETTER. A figure that a fold lacks is NaN."""
        bad, flagged = verdicts.bad, verdicts.flagged
        members = (np.unique(self.fold)[:, None] == self.fold).astype(float)
        found, missed, alarms = (
            members @ x for x in (bad & flagged, bad & ~flagged, ~bad & flagged)
        )
        area = auc(verdicts.scores, bad)
        with np.errstate(invalid="ignore"):
            f1, fnr = 2 * found / (2 * found + missed + alarms), missed / (found + missed)
            areas = [area(weights) for weights in members]
        return np.column_stack([f1, fnr, areas, 1 - (missed + alarms) / members.sum(axis=1)])


def make_folds(pairs: Sequence[Pair], seed: int) -> Folds:
    """Stratified, with the pairs of one source report in one fold."""
    bad = np.array([not pair.qualified for pair in pairs], bool)
    sources = [pair.source or pair.senior for pair in pairs]
    if min(bad.sum(), (~bad).sum(), len(set(sources))) < FOLDS:
        raise InputError(
            f"{FOLDS} folds need {FOLDS} pairs of each class, from {FOLDS} source reports, that "
            f"stage 1 does not clear; there are {(~bad).sum()} qualified and {bad.sum()} "
            f"unqualified, from {len(set(sources))}. Give more labelled pairs."
        )
    groups = np.unique(np.array(sources, object), return_inverse=True)[1]
    fold = np.zeros(len(pairs), np.int64)
    splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed)
    for number, (_, members) in enumerate(splitter.split(bad, bad, groups)):
        fold[members] = number
    return Folds(bad, fold)


def compare_folds(own: Numbers, baselines: Sequence[Numbers], sign: int) -> Tested:
    """Starred if better than every baseline by a paired two-tailed t-test."""
    gains = [_known(sign * (own - other)) for other in baselines]
    p = max(map(_p_value, gains), default=None)
    starred = p is not None and p < _ALPHA and all(gain.mean() > 0 for gain in gains)
    return Tested(_mean(_known(own)), p, starred)


def _known(values: Numbers) -> Numbers:
    return values[~np.isnan(values)]


def _p_value(gains: Numbers) -> float:
    with warnings.catch_warnings(action="ignore"):  # scipy warns of gains that do not vary
        return float(f"{np.nan_to_num(stats.ttest_1samp(gains, 0).pvalue, nan=1):.3g}")


def _mean(values: Numbers) -> Figure:
    if len(values) < 2:
        return Figure(None, None, None)
    half = stats.t.ppf(1 - _ALPHA / 2, len(values) - 1) * stats.sem(values)
    return Figure(*np.clip(values.mean() + np.array([0, -half, half]), 0, 1).round(4).tolist())
