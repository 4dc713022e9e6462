"""The SQator paper's Figures 6 and 7: validation figures against gamma and against lambda."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from sqator.sweep.plan import AGGREGATORS, CENTRE

_LINES = {"accuracy": "Acc.", "macro_precision": "Pre.", "macro_recall": "Rec.", "macro_f1": "F1"}


def draw(trials: pd.DataFrame, folder: Path) -> None:
    _draw(trials[trials["lambda"] == CENTRE.lambda_], "gamma", "γ").savefig(folder / "gamma.png")
    _draw(trials[trials["gamma"] == CENTRE.gamma], "lambda", "λ").savefig(folder / "lambda.png")


def _draw(trials: pd.DataFrame, column: str, symbol: str) -> Figure:
    datasets = list(trials["dataset"].unique())
    figure = Figure((1 + 3.4 * len(datasets), 6), dpi=120, layout="constrained")
    grid = figure.subplots(len(AGGREGATORS), len(datasets), sharey=True, squeeze=False)
    for row, aggregator in zip(grid, AGGREGATORS, strict=True):
        row[0].set_ylabel(f"{aggregator} aggregator")
        for axes, dataset in zip(row, datasets, strict=True):
            chosen = trials[(trials["dataset"] == dataset) & (trials["aggregator"] == aggregator)]
            chosen = chosen.sort_values(column)
            ticks, stopped = chosen[column].map("{:g}".format), chosen["stopped_early"]
            for name, label in _LINES.items():
                (line,) = axes.plot(ticks, chosen[name], marker="o", label=label)
                hollow = {"color": line.get_color(), "markerfacecolor": "white"}
                axes.plot(ticks[stopped], chosen[name][stopped], "o", **hollow)
            axes.set(title=dataset, xlabel=symbol)
    figure.legend(*grid[0][0].get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(f"Sensitivity to {symbol} on validation pairs (hollow: stopped early)")
    return figure
