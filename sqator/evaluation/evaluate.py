"""Measure a model on a file of labelled pairs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sqator.evaluation.metrics import Figure, report_figures, span_figures
from sqator.readers.pairs import Labelled, read_labelled
from sqator.scoring.scorer import Scorer


def read_for(scorer: Scorer, path: Path) -> Labelled:
    """Where only major errors count, span labels overrule the report's label."""
    labelled = read_labelled(path)
    if not scorer.manifest.settings.major_only:
        return labelled
    pairs = [
        replace(pair, qualified=all(edit.level < 2 for edit in pair.edits)) if pair.edits else pair
        for pair in labelled.pairs
    ]
    return labelled._replace(pairs=pairs)


def evaluate(scorer: Scorer, path: Path) -> dict[str, Any]:
    pairs, skipped = read_for(scorer, path)
    results = list(scorer.stream(pairs))
    lowest_level = 2 if scorer.manifest.settings.major_only else 1
    spans = span_figures(pairs, results, scorer.threshold, lowest_level)
    return {
        "model": scorer.name,
        "threshold": scorer.threshold,
        "pairs": len(pairs),
        "unqualified": sum(not pair.qualified for pair in pairs),
        "skipped": [row._asdict() for row in skipped],
        **_as_json(report_figures(pairs, results)),
        "spans": _as_json(spans) if spans else None,
    }


def _as_json(figures: dict[str, Figure]) -> dict[str, Any]:
    values = {name: figure.value for name, figure in figures.items()}
    return values | {"intervals": {name: list(figure[1:]) for name, figure in figures.items()}}
