"""A trial's validation figures. The aggregator has no gradient, so one training serves both."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sqator.evaluation.metrics import auc, verdict_figures
from sqator.scoring.aggregate import aggregate
from sqator.scoring.method import Floats, sigmoid
from sqator.sweep.plan import AGGREGATORS
from sqator.training.threshold import otsu

if TYPE_CHECKING:
    from sqator.training.engine import Engine
    from sqator.training.worker import Job

FIGURES = ("accuracy", "macro_precision", "macro_recall", "macro_f1", "auc")
_THRESHOLD_REPORTS = 200


def measure(engine: "Engine", job: "Job") -> dict[str, Any]:
    training = engine.predict(job.training[:_THRESHOLD_REPORTS])
    validation = engine.predict(job.validation)
    bad = np.array([not example.qualified for example in job.validation])
    metrics: dict[str, Any] = {"span_auc": None}
    for how in AGGREGATORS:
        scores = np.array(_scores(how, validation))
        figures = verdict_figures(bad, scores < otsu(_scores(how, training)), scores)
        metrics[how] = {name: figures[name].value for name in FIGURES}
    labelled = [
        (e.harmless, x) for e, x in zip(job.validation, validation, strict=True) if e.manual
    ]
    if labelled:
        harmless, logits = map(np.concatenate, zip(*labelled, strict=True))
        metrics["span_auc"] = round(auc(logits, harmless == 0)(np.ones(len(logits))), 4)
    return metrics | {"score": max(metrics[how]["macro_f1"] for how in AGGREGATORS)}


def _scores(how: Any, logits: Sequence[Floats]) -> list[float]:
    return [aggregate(how, sigmoid(row).tolist()) for row in logits]
