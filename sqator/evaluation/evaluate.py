"""Measure a model on a file of labelled pairs."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sqator.errors import InputError
from sqator.evaluation.metrics import Figure, report_figures, span_figures
from sqator.readers.pairs import read_labelled
from sqator.records import Pair, Result, Skipped
from sqator.scoring.scorer import Scorer


class Scored(NamedTuple):
    pairs: list[Pair]
    results: list[Result]
    skipped: list[Skipped]


def score_labelled(scorer: Scorer, path: Path) -> Scored:
    pairs, skipped = read_labelled(path)
    scored = Scored([], [], skipped)
    for pair, result in zip(pairs, scorer.stream(pairs), strict=True):
        if result["status"] == "skipped":
            skipped.append(Skipped(pair.id, result["reason"]))
            continue
        if scorer.manifest.settings.major_only and pair.edits:  # they overrule the report's label
            pair = replace(pair, qualified=all(edit.level < 2 for edit in pair.edits))
        scored.pairs.append(pair)
        scored.results.append(result)
    if not scored.pairs:
        raise InputError(f"The model can read no pair of {path}; {skipped[0].reason}.")
    return scored


def evaluate(scorer: Scorer, path: Path) -> dict[str, Any]:
    pairs, results, skipped = score_labelled(scorer, path)
    settings = scorer.manifest.settings
    spans = None
    if settings.method in ("hybrid", "sqator"):
        spans = span_figures(pairs, results, scorer.threshold, 2 if settings.major_only else 1)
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
