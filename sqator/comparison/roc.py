"""ROC curves. The positive class is the unqualified draft."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure  # without pyplot it draws on Agg, and needs no display
from sklearn.metrics import auc, roc_curve

from sqator.evaluation.metrics import Flags, Numbers


class Verdicts(NamedTuple):
    """One system's scores beside the labels."""

    bad: Flags
    scores: Numbers
    threshold: float

    @property
    def flagged(self) -> Flags:
        return self.scores < self.threshold


class Plot(NamedTuple):
    name: str  # of its PNG file
    title: str
    curves: dict[str, Verdicts]


def draw(plot: Plot, folder: Path) -> None:
    figure = Figure((6, 5.6 + 0.22 * len(plot.curves)), dpi=120, layout="constrained")
    axes = figure.subplots()
    for i, (label, verdicts) in enumerate(plot.curves.items()):
        if len(np.unique(verdicts.bad)) == 2:
            alarms, found, _ = roc_curve(verdicts.bad, -verdicts.scores)
            style = "-" if i < 10 else "--"  # the colours repeat after ten
            axes.plot(alarms, found, style, label=f"{label}, AUC {auc(alarms, found):.3f}")
    axes.plot([0, 1], [0, 1], ":", color="grey", label="always qualified, AUC 0.500")
    axes.set(title=plot.title, xlabel="False positive rate", ylabel="True positive rate")
    figure.legend(loc="outside lower center", fontsize="small")
    figure.savefig(folder / f"{plot.name}.png")
