"""Measure a model on labelled pairs."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sqator.errors import InputError
from sqator.evaluation.metrics import Figure, report_figures, span_figures
from sqator.readers.pairs import Labelled, read_labelled
from sqator.records import Pair, Result, Skipped
from sqator.scoring.scorer import Scorer


class Scored(NamedTuple):
    pairs: list[Pair]
    results: list[Result]
    skipped: list[Skipped]


def score_labelled(scorer: Scorer, data: Labelled) -> Scored:
    pairs, skipped = data.pairs, list(data.skipped)
    scored = Scored([], [], skipped)
    for pair, result in zip(pairs, scorer.stream(pairs), strict=True):
        if result["status"] == "skipped":
            skipped.append(Skipped(pair.id, result["reason"]))
            continue
        scored.pairs.append(_major_only(pair) if scorer.manifest.settings.major_only else pair)
        scored.results.append(result)
    if not scored.pairs:
        raise InputError(f"The model can read none of these pairs; {skipped[0].reason}.")
    return scored


def evaluate(scorer: Scorer, data: Labelled | Path) -> dict[str, Any]:
    data = data if isinstance(data, Labelled) else read_labelled(data)
    pairs, results, skipped = score_labelled(scorer, data)
    settings = scorer.manifest.settings
    spans = None
    if settings.method in ("hybrid", "sqator"):
        spans = span_figures(pairs, results, scorer.threshold)
    return {
        "model": scorer.name,
        "threshold": scorer.threshold,
        "pairs": len(pairs),
        "unqualified": sum(not pair.qualified for pair in pairs),
        "skipped": [row._asdict() for row in skipped],
        **_as_json(report_figures(pairs, results)),
        "spans": _as_json(spans) if spans else None,
    }


def _major_only(pair: Pair) -> Pair:
    """Edits overrule the report's label. As in scoring, the wrong side counts however minor."""
    if not pair.edits:
        return pair
    edits = tuple(
        edit._replace(level=0) if edit.level == 1 and edit.category != "side" else edit
        for edit in pair.edits
    )
    return replace(pair, edits=edits, qualified=not any(edit.level for edit in edits))


def _as_json(figures: dict[str, Figure]) -> dict[str, Any]:
    values = {name: figure.value for name, figure in figures.items()}
    return values | {"intervals": {name: list(figure[1:]) for name, figure in figures.items()}}
