"""One training run, from settings to a model folder."""

import tempfile
from dataclasses import asdict
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from sqator.cohan.fit import fit as fit_cohan
from sqator.errors import InputError
from sqator.files import replacing
from sqator.private_ray import ray_session
from sqator.scoring.folder import Settings, check_destination
from sqator.scoring.hybrid import Hybrid
from sqator.training.config import TrainConfig
from sqator.training.data import Split, load_split
from sqator.training.examples import as_examples, make_examples, prepare_pairs
from sqator.training.export import export
from sqator.training.finish import finish
from sqator.training.launch import fit
from sqator.training.loop import read_best
from sqator.training.site import SAMPLE, adapt
from sqator.training.start import Start, check_readable, load_start
from sqator.training.worker import Job


def train(config: TrainConfig, split: Split | None = None) -> Path:
    """Train a model, on the split if one is given, and return its folder."""
    out = (config.out or Path("runs", f"{config.method}-{datetime.now():%Y%m%d-%H%M%S}")).resolve()
    check_destination(out)
    split = split or load_split(config)
    print(f"{len(split.training):,} training and {len(split.validation):,} validation pairs")
    if config.method == "cohan":
        model = fit_cohan(split.training, config.cohan)
        with replacing(out) as folder:
            folder.mkdir()
            model.save(folder)
            finish(folder, config, Settings(method="cohan"), split, {})
        return out
    start = load_start(config)
    job = make_job(start, split)
    with (
        tempfile.TemporaryDirectory() as scratch,
        ray_session(),
        fit(job, config, config.storage or scratch).as_directory() as checkpoint,
    ):
        write_model(start, Path(checkpoint), config, split, out)
    return out


def make_job(start: Start, split: Split) -> Job:
    check_readable(start, split.training)
    method = start.make_method()
    prepared = prepare_pairs(method, split.training)
    sample = list(islice(prepared, SAMPLE))
    training = as_examples(chain(sample, prepared))
    job = Job(start.network, training, make_examples(method, split.validation))
    if not job.training:
        raise InputError("No training pair has an edit to learn from. Give more labelled pairs.")
    if start.trained and isinstance(method, Hybrid) and not all(e.manual for e in job.training):
        disputed = adapt(method, start.network, sample, job.training + job.validation)
        start.settings.disputed = disputed
        if disputed:
            print(f"The labels reverse the usual verdict on these edits: {', '.join(disputed)}")
    return job


def write_model(
    start: Start, checkpoint: Path, config: TrainConfig, split: Split, out: Path
) -> None:
    weights, history = read_best(checkpoint)
    start.network.load_state_dict(weights, strict=False)  # frozen weights are not among them
    with replacing(out) as folder:
        export(start, folder, config.saved_precision)
        finish(folder, config, start.settings, split, start.origin | asdict(history))
