"""Fit stage 2, on the pairs that stage 1 does not clear (4.3)."""

from collections.abc import Sequence

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from sqator.cohan.features import Features, measure
from sqator.cohan.model import CohanModel, Svm
from sqator.cohan.reading import Reader
from sqator.cohan.settings import CohanSettings
from sqator.errors import InputError
from sqator.records import Pair


def fit(pairs: Sequence[Pair], settings: CohanSettings) -> CohanModel:
    if any(pair.qualified is None for pair in pairs):
        raise InputError("Some pairs have no label. Give `qualified` for each.")
    reader = Reader.open(settings)
    rows, qualified = [], []
    for pair in pairs:
        if not (reading := reader.read(pair)).cleared:
            rows.append(measure(reading, settings.features, settings.sections))
            qualified.append(bool(pair.qualified))
    return CohanModel(settings, reader, fit_svm(rows, qualified, settings.c))


def fit_svm(rows: Sequence[Features], qualified: Sequence[bool], c: float) -> Svm:
    if len(set(qualified)) < 2:
        raise InputError(
            "Stage 2 needs qualified and unqualified drafts whose concepts differ from the final "
            f"report's, and has {sum(qualified)} and {len(qualified) - sum(qualified)}. "
            "Give more labelled pairs."
        )
    values = np.array([list(row.values()) for row in rows], float)
    scaler = StandardScaler().fit(values)
    # Balanced, or at a hospital's error rate the best boundary passes every draft.
    svm = LinearSVC(C=c, class_weight="balanced", dual=False)
    svm.fit(scaler.transform(values), qualified)
    weights = svm.coef_[0] / scaler.scale_
    bias = svm.intercept_[0] - weights @ scaler.mean_
    return Svm(weights=dict(zip(rows[0], weights.tolist(), strict=True)), bias=float(bias))
