"""Sweep each dataset, choose on its validation pairs, and score its test pairs once."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

import sqator
from sqator.errors import InputError
from sqator.evaluation.metrics import report_figures, span_figures
from sqator.files import drafting, replacing
from sqator.private_ray import ray_session
from sqator.sweep.figures import draw
from sqator.sweep.plan import AGGREGATORS, Plan, make_datasets
from sqator.sweep.trials import CHECKPOINT, run_trials
from sqator.training.config import TrainConfig
from sqator.training.data import FULL, fingerprint
from sqator.training.datasets import Dataset
from sqator.training.run import make_job, write_model
from sqator.training.start import load_start


def sweep(config: TrainConfig, plan: Plan, out: Path, limit: int | None = None) -> dict[str, Any]:
    """Run again with the same arguments, it goes on where it was interrupted."""
    if config.method not in ("sqator", "hybrid"):
        raise InputError(f"{config.method} has no gamma or lambda. Sweep sqator or hybrid.")
    datasets = make_datasets(config, plan, limit)
    state = out.resolve() / "state"
    identity = [config.model_dump(mode="json"), plan, *(fingerprint(d.split[0]) for d in datasets)]
    _claim(state, json.dumps(identity))
    rows, best = [], {}
    for dataset in datasets:
        name = re.sub(r"\W", "_", dataset.name)  # it comes from the user's data
        done = state / f"{name}.json"
        if not done.exists():
            with ray_session():  # each stopped trial leaves an idle process until Ray ends
                found = _sweep_dataset(dataset, config, plan, state / name, out / name)
            with replacing(done) as path:
                path.write_text(json.dumps(found))
            shutil.rmtree(state / name)
        trials, best[dataset.name] = json.loads(done.read_text())
        rows += trials
    table = pd.DataFrame(rows)
    with drafting(out) as draft:
        table.to_csv(draft / "trials.csv", index=False)
        (draft / "best.json").write_text(json.dumps(best, indent=2) + "\n")
        draw(table, draft)
    return best


def _claim(state: Path, identity: str) -> None:
    path = state / "sweep"
    if path.exists() and path.read_text() != identity:
        raise InputError(f"{state.parent} holds a sweep of other data or settings. Change --out.")
    state.mkdir(parents=True, exist_ok=True)
    path.write_text(identity)


def _sweep_dataset(
    dataset: Dataset, config: TrainConfig, plan: Plan, state: Path, stem: Path
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    start = load_start(config)
    rows, finished = [], []
    for result in run_trials(make_job(start, dataset.split), config, plan.settings, state):
        assert result.config and result.metrics
        gamma, lambda_ = result.config["setting"]
        checkpoint = Path(result.path, CHECKPOINT)
        for how in AGGREGATORS:
            row = {"dataset": dataset.name, "gamma": gamma, "lambda": lambda_, "aggregator": how}
            row |= {"epochs": result.metrics["epochs"], "stopped_early": not checkpoint.exists()}
            rows.append(row | result.metrics[how] | {"span_auc": result.metrics["span_auc"]})
            if checkpoint.exists():
                finished.append((rows[-1], checkpoint))
    row, checkpoint = max(finished, key=lambda found: (found[0]["macro_f1"], found[0]["auc"]))

    choice = {key: row[key] for key in ("gamma", "lambda", "aggregator")}
    chosen = config.model_dump(mode="json", by_alias=True, exclude_unset=True) | choice
    chosen |= {"threshold": "otsu"} | ({} if dataset.name == FULL else {"site": dataset.name})
    stem.with_suffix(".yaml").write_text(yaml.safe_dump(chosen, allow_unicode=True), "utf-8")
    start.settings.aggregator = row["aggregator"]
    write_model(start, checkpoint, TrainConfig.model_validate(chosen), dataset.split, stem)

    scorer = sqator.load(stem)
    results = list(scorer.stream(dataset.test))
    spans = span_figures(dataset.test, results, scorer.threshold)
    test = report_figures(dataset.test, results) | {f"span_{k}": v for k, v in spans.items()}
    return rows, choice | {
        "config": stem.with_suffix(".yaml").name,
        "model": stem.name,
        "validation_macro_f1": row["macro_f1"],
        "test_pairs": len(results),
        "test": {name: figure._asdict() for name, figure in test.items()},
    }
