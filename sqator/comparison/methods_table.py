"""The SQator paper's Table 1, its ROC curves, and the models behind it."""

from collections.abc import Sequence

import numpy as np

from sqator.comparison.contest import Outcomes
from sqator.comparison.roc import Plot, Verdicts
from sqator.comparison.tables import Row, Table
from sqator.evaluation.metrics import verdict_figures
from sqator.training.datasets import Dataset

FLOOR = "always qualified"
_FIGURES = ("accuracy", "macro_f1", "macro_precision", "macro_recall", "auc")


def methods_table(datasets: Sequence[Dataset], outcomes: Outcomes) -> Table:
    rows: list[Row] = []
    for dataset in datasets:
        bad = np.array([not pair.qualified for pair in dataset.test])
        floor: dict[str, Verdicts | str] = {FLOOR: Verdicts(bad, np.ones(len(bad)), 0.5)}
        for label, verdicts in (floor | outcomes.verdicts[dataset.name]).items():
            rows.append({"dataset": dataset.name, "system": label} | _cells(verdicts, len(bad)))
    caption = "On the test pairs, with 95% intervals."
    return Table("methods", "Methods (after SQator's Table 1)", caption, rows)


def models_table(outcomes: Outcomes) -> Table:
    caption = "The encoders and sizes used. For `lora`, the saved parameters are the adapter's."
    return Table("models", "Models", caption, outcomes.models)


def methods_plots(outcomes: Outcomes) -> list[Plot]:
    return [
        Plot(
            f"roc-{''.join(filter(str.isalnum, dataset))}",
            f"Test pairs: {dataset}",
            {label: v for label, v in systems.items() if isinstance(v, Verdicts)},
        )
        for dataset, systems in outcomes.verdicts.items()
    ]


def _cells(verdicts: Verdicts | str, total: int) -> Row:
    if isinstance(verdicts, str):
        return {"note": verdicts}
    figures = verdict_figures(verdicts.bad, verdicts.flagged, verdicts.scores)
    cells: Row = {"pairs": len(verdicts.bad), "unqualified": int(verdicts.bad.sum())}
    cells |= {name: figures[name] for name in _FIGURES}
    if unread := total - len(verdicts.bad):
        cells["note"] = f"Without {unread} pair(s) that it cannot read."
    return cells
