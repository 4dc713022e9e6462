"""Train a method and score the test pairs with it, unless an earlier run has."""

import hashlib
import re
from contextlib import ExitStack
from math import prod
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel
from safetensors import safe_open

import sqator
from sqator.comparison.tables import Row
from sqator.files import replacing
from sqator.private_ray import ray_session
from sqator.scoring.folder import (
    MANIFEST,
    STARTER,
    WEIGHTS,
    Aggregator,
    checksum,
    read_manifest,
)
from sqator.scoring.scorer import Scorer
from sqator.training.config import TrainConfig, load_config
from sqator.training.data import Split, fingerprint
from sqator.training.datasets import Dataset
from sqator.training.threshold import fit_threshold


class System(NamedTuple):
    label: str  # the method, or method:encoder
    config: TrainConfig

    def variants(self) -> dict[str, Aggregator | None]:
        """Its rows in the table. One training of the published method serves both aggregators."""
        if self.config.method != "sqator":
            return {self.label: None}
        return {f"{self.label} (average)": "average", f"{self.label} (minimum)": "minimum"}


class Scores(BaseModel):
    threshold: float
    scores: list[float | None]  # None for a pair that the model cannot read


def make_system(label: str, config: str | None, data: Path | None) -> System:
    method, _, encoder = label.partition(":")
    return System(label, load_config(config, method=method, encoder=encoder or None, data=data))


def train_or_reuse(system: System, dataset: Dataset, out: Path, running: ExitStack) -> Path:
    """Ray starts for the first network that must be trained, and ends with `running`."""
    name = re.sub(r"\W+", "-", f"{system.config.method}-{dataset.name}")
    folder = out / "models" / f"{name}-{_identity(system.config, dataset.split)}"
    if (folder / MANIFEST).exists():  # a model folder appears whole or not at all
        print(f"Reusing {system.label} on {dataset.name}")
        return folder
    print(f"Training {system.label} on {dataset.name}")
    from sqator.training.run import train  # late: it imports torch and Ray

    if system.config.method != "cohan":
        running.enter_context(ray_session())
    return train(system.config.model_copy(update={"out": folder, "site": None}), dataset.split)


def score_or_reuse(
    folder: Path, aggregator: Aggregator | None, dataset: Dataset, out: Path
) -> Scores:
    key = _digest(checksum(folder / MANIFEST), aggregator, fingerprint(dataset.test))
    path = out / "scores" / f"{folder.name}-{key}.json"
    if path.exists():
        return Scores.model_validate_json(path.read_bytes())
    scorer = Scorer(folder, aggregator=aggregator)
    scores = Scores(
        threshold=fit_threshold(scorer.stream(dataset.split.training))
        if aggregator
        else scorer.threshold,
        scores=[result["qa_score"] for result in scorer.stream(dataset.test)],
    )
    with replacing(path) as new:
        new.write_text(scores.model_dump_json())
    return scores


def describe(folder: Path) -> Row:
    """What was really trained, from the model's own record."""
    provenance = read_manifest(folder).provenance
    row: Row = {"encoder": provenance.get("encoder", "none")}
    row["started_from"] = provenance.get("started_from", "")
    if "encoder" in provenance:
        row["layers_kept"] = provenance["config"].get("layers") or "all"
    row["saved_parameters"] = _parameters(folder / WEIGHTS) if (folder / WEIGHTS).exists() else ""
    for name in ("training_pairs", "span_labelled_pairs", "validation_pairs", "epochs"):
        row[name] = provenance.get(name, "")
    return row | {"folder": f"models/{folder.name}"}


def _parameters(path: Path) -> int:
    with safe_open(path, "numpy") as weights:
        names = weights.keys()
        return sum(prod(weights.get_slice(name).get_shape()) for name in names)


def _identity(config: TrainConfig, split: Split) -> str:
    """Changes with whatever a model is made from, and not with another method's settings."""
    if config.method == "cohan":
        settings = config.model_dump_json(include={"cohan", "threshold"})
        inputs = [config.cohan.radlex]
    else:
        settings = config.model_dump_json(exclude={"cohan", "out", "data", "site", "storage"})
        inputs = [config.terms, Path(config.encoder or STARTER) / MANIFEST]
    contents = [checksum(path) for path in inputs if path and path.is_file()]
    return _digest(sqator.__version__, settings, contents, *map(fingerprint, split))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]
