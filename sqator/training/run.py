"""One training run, from settings to a model folder."""

import hashlib
import tempfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

import sqator
from sqator.errors import InputError
from sqator.evaluation.metrics import report_figures
from sqator.files import replacing
from sqator.private_ray import ray_session
from sqator.records import Pair
from sqator.scoring.card import write_card
from sqator.scoring.folder import check_destination, seal
from sqator.scoring.methods import make_method
from sqator.training.config import TrainConfig
from sqator.training.data import Split, load_split
from sqator.training.export import export
from sqator.training.launch import Job, fit
from sqator.training.loop import BEST_WEIGHTS, History, read_history
from sqator.training.start import Start, load_start
from sqator.training.targets import Example, make_example
from sqator.training.threshold import otsu


def train(config: TrainConfig) -> Path:
    """Train a model and return its folder."""
    out = (config.out or Path("runs", f"{config.method}-{datetime.now():%Y%m%d-%H%M%S}")).resolve()
    check_destination(out)
    split = load_split(config)
    start = load_start(config)
    print(
        f"Preparing {len(split.training):,} training and {len(split.validation):,} validation pairs"
    )
    job = Job(config, start.network, *(make_examples(start, pairs) for pairs in split))
    if not job.training:
        raise InputError("No training pair has an edit to learn from. Give more labelled pairs.")
    with tempfile.TemporaryDirectory() as scratch, ray_session():
        storage = config.storage or scratch
        storage = storage if "://" in storage else str(Path(storage).resolve())
        with fit(job, storage).as_directory() as checkpoint:
            start.network.load_state_dict(load_file(Path(checkpoint, BEST_WEIGHTS)), strict=False)
            history = read_history(Path(checkpoint))
    print("Writing the model folder")
    with replacing(out) as folder:
        export(start, folder, config.saved_precision)
        _finish(folder, config, start, split, history)
    return out


def make_examples(start: Start, pairs: list[Pair]) -> list[Example]:
    method = make_method(start.settings, start.tokenizer, start.terms)
    examples = (make_example(pair, method.prepare(pair.junior, pair.senior)) for pair in pairs)
    return [example for example in examples if len(example.harmless)]


def _finish(
    folder: Path, config: TrainConfig, start: Start, split: Split, history: History
) -> None:
    """Fit the threshold and measure the model as it will be used, on the exported files."""
    threshold = config.threshold
    if threshold is None:
        threshold = 0.5 if config.method == "hybrid" else "otsu"
    if threshold == "otsu":
        seal(folder, start.settings, 0.5, {})
        results = sqator.load(folder).stream(split.training)
        threshold = otsu([result["qa_score"] or 0.0 for result in results if result["spans"]])
    provenance = _provenance(config, start, split, history)
    if split.validation:
        seal(folder, start.settings, threshold, {})
        figures = report_figures(
            split.validation, list(sqator.load(folder).stream(split.validation))
        )
        provenance["validation"] = {name: figures[name].value for name in ("macro_f1", "auc")}
        print("On the validation pairs:", provenance["validation"])
    write_card(folder, seal(folder, start.settings, threshold, provenance))


def _provenance(
    config: TrainConfig, start: Start, split: Split, history: History
) -> dict[str, Any]:
    digest = hashlib.sha256()
    for pair in split.training:
        digest.update(repr((pair.junior, pair.senior, pair.qualified, pair.edits)).encode())
    libraries = ("ray", "deepspeed", "torch", "transformers")
    return {
        "created": f"{datetime.now(UTC):%Y-%m-%d}",
        **start.origin,
        "data": "the site's own" if config.data else "built-in material (model-labelled)",
        "data_sha256": digest.hexdigest(),
        "training_pairs": len(split.training),
        "span_labelled_pairs": sum(bool(pair.edits) for pair in split.training),
        "validation_pairs": len(split.validation),
        "epochs_run": history.epochs,
        "epoch_kept": history.best_epoch,
        "config": config.for_provenance(),
        "versions": {"sqator": sqator.__version__} | {name: version(name) for name in libraries},
    }
