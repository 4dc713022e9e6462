"""Put every system through every dataset."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sqator.comparison.roc import Verdicts
from sqator.comparison.systems import Scores, System, describe, score_or_reuse, train_or_reuse
from sqator.comparison.tables import Row
from sqator.errors import InputError
from sqator.records import Pair
from sqator.training.data import belongs
from sqator.training.datasets import Dataset


@dataclass
class Outcomes:
    """By dataset and then by system, the verdicts on the test pairs or why there are none."""

    verdicts: dict[str, dict[str, Verdicts | str]] = field(default_factory=dict)
    models: list[Row] = field(default_factory=list)


def compete(
    systems: Sequence[System], datasets: Sequence[Dataset], shared: Dataset | None, out: Path
) -> Outcomes:
    """With a `shared` dataset, one model trained on it stands for all the others."""
    outcomes = Outcomes({dataset.name: {} for dataset in datasets})
    rounds = [(shared, datasets)] if shared else [(dataset, [dataset]) for dataset in datasets]
    with ExitStack() as running:
        for source, tested in rounds:
            for system in systems:
                results = _attempt(system, source, out, running, outcomes.models)
                for dataset in tested:
                    for label, result in results.items():
                        part = _part(result, source.test, dataset.name)
                        outcomes.verdicts[dataset.name][label] = part
    return outcomes


def _attempt(
    system: System, dataset: Dataset, out: Path, running: ExitStack, models: list[Row]
) -> dict[str, Scores | str]:
    """A refusal, as of an encoder that cannot read the language, must not end the others' runs."""
    variants = system.variants()
    try:
        if len({pair.qualified for pair in dataset.split.training}) < 2:
            raise InputError("The training pairs do not hold both classes. Give more pairs.")
        folder = train_or_reuse(system, dataset, out, running)
    except InputError as error:
        print(f"Left out {system.label} on {dataset.name}: {error}")
        return dict.fromkeys(variants, f"Not trained: {error}")
    models.append({"system": system.label, "trained_on": dataset.name} | describe(folder))
    return {label: score_or_reuse(folder, how, dataset, out) for label, how in variants.items()}


def _part(result: Scores | str, test: Sequence[Pair], dataset: str) -> Verdicts | str:
    if isinstance(result, str):
        return result
    kept = [
        (not pair.qualified, score)
        for pair, score in zip(test, result.scores, strict=True)
        if score is not None and belongs(pair, dataset)
    ]
    if not kept:
        return "It can read none of the test pairs."
    bad, scores = zip(*kept, strict=True)
    return Verdicts(np.array(bad), np.array(scores), result.threshold)
