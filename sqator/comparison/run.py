"""One comparison, from the command's options to its tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqator.cohan.reading import Reader
from sqator.comparison.agreement import agreement_table
from sqator.comparison.contest import compete
from sqator.comparison.feature_tables import feature_tables
from sqator.comparison.methods_table import methods_plots, methods_table, models_table
from sqator.comparison.page import Page
from sqator.comparison.raters import Ratings, read_ratings
from sqator.comparison.systems import System, make_system
from sqator.errors import InputError
from sqator.readers.source import Source
from sqator.records import Pair
from sqator.training.config import TrainConfig, load_config
from sqator.training.datasets import (
    PAPER,
    Dataset,
    default_test_share,
    load_full,
    select,
    starter_holdout,
)


@dataclass(frozen=True)
class Plan:
    """docs/comparison.md describes each option."""

    data: Path | None = None
    corrections: Sequence[Path] | None = None
    reading: dict[str, Any] | None = None
    config: str | None = None
    methods: Sequence[str] = ("hybrid", "sqator", "cosine", "concat", "abs", "cohan")
    datasets: Sequence[str] = PAPER
    raters: Sequence[str] = ()
    test_share: float | None = None
    train_once: bool = False
    out: Path = Path("runs", "comparison")


def compare(plan: Plan) -> Path:
    """Return the Markdown page. What can be refused is read before any training."""
    config = load_config(
        plan.config, data=plan.data, corrections=plan.corrections, reading=plan.reading
    )
    systems = [
        make_system(label, plan.config, config.data) for label in dict.fromkeys(plan.methods)
    ]
    with_cohan = any(system.config.method == "cohan" for system in systems)
    ratings = _ratings(config, plan.raters)
    reader = Reader.open(config.cohan) if with_cohan or ratings else None
    page = Page()
    plan.out.mkdir(parents=True, exist_ok=True)
    if ratings and not _has_labels(config):
        page.notes.append("The data has no `qualified` labels, so nothing was trained.")
    else:
        full = _add_methods(page, plan, config, systems)
        if reader and with_cohan:
            pairs = [*full.split.training, *full.split.validation]
            print("Cross-validating Cohan's stage 2")
            tables, plots = feature_tables(pairs, reader, config.cohan, config.seed)
            page.tables += tables
            page.plots += plots
            ratings = ratings or Ratings(pairs, {"label": [pair.qualified for pair in pairs]})
    if reader and ratings:
        page.tables.append(agreement_table(ratings, reader))
    return page.write(plan.out)


def _add_methods(page: Page, plan: Plan, config: TrainConfig, systems: list[System]) -> Dataset:
    share = default_test_share(config) if plan.test_share is None else plan.test_share
    full = load_full(config, share)
    named = {(part := select(full, name)).name: part for name in plan.datasets}
    tested = [dataset for dataset in named.values() if dataset.test]
    if not tested:
        raise InputError(
            f"No test pair is in {' or '.join(named)}. Give more pairs, "
            "and in --datasets either full or values of the data's `site` column."
        )
    outcomes = compete(systems, tested, full if plan.train_once else None, plan.out)
    page.notes.append(_about_data(config, full, plan.train_once))
    if empty := [name for name, dataset in named.items() if not dataset.test]:
        page.notes.append(f"Left out, having no test pair with that `site`: {', '.join(empty)}.")
    if config.data is None and share > starter_holdout():
        page.notes.append(
            "The starter model was trained on some of these test reports, "
            "so the figures of any model that started from it are too high."
        )
    page.tables += [methods_table(tested, outcomes), models_table(outcomes)]
    page.plots += methods_plots(outcomes)
    return full


def _about_data(config: TrainConfig, full: Dataset, train_once: bool) -> str:
    origin = config.data.name if config.data else "built-in material (fictional, model-labelled)"
    models = "Each method was trained " + (
        "once, on all sites together." if train_once else "per dataset."
    )
    return (
        f"Data: {origin}, split by source report into {len(full.split.training):,} training, "
        f"{len(full.split.validation):,} validation and {len(full.test):,} test pairs. {models}"
    )


def _ratings(config: TrainConfig, raters: Sequence[str]) -> Ratings | None:
    if not raters:
        return None
    if config.data is None:
        raise InputError("--raters names columns of your own file. Give it with --data.")
    return read_ratings(config.data, raters, config.reading)


def _has_labels(config: TrainConfig) -> bool:
    if config.data is None:
        return True
    rows = Source([config.data, *config.corrections], reading=config.reading)
    return any(isinstance(row, Pair) and row.qualified is not None for row in rows)
