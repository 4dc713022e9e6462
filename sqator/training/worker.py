"""What each Ray Train worker does."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import ray.train
from ray.train.torch import get_device

from sqator.training.config import TrainConfig

if TYPE_CHECKING:  # Ray's controller imports this module too, and needs none of these
    from sqator.models.network import Network
    from sqator.training.engine import Engine
    from sqator.training.targets import Example


class Job(NamedTuple):
    """All that the workers need besides the settings. They read no files and ask no hub."""

    network: "Network"
    training: "list[Example]"
    validation: "list[Example]"


Measure = Callable[["Engine", Job], dict[str, Any]]


def work(
    job: "ray.ObjectRef[Job]",
    config: TrainConfig,
    gpu: bool,
    say: Callable[[str], object],
    measure: Measure | None,
) -> None:
    """Train, reporting a checkpoint after each epoch, with the measure of the best one so far."""
    context = ray.train.get_context()
    if context.get_world_rank() == 0:  # at every start, because their number can change
        workers, device = context.get_world_size(), "GPU" if gpu else "CPU"
        say(f"Training on {workers} {device} worker(s), ZeRO-{config.zero_stage}")
    os.environ["DS_ACCELERATOR"] = "cuda" if gpu else "cpu"  # DeepSpeed reads it on import
    if gpu:
        os.environ["LOCAL_RANK"] = str(get_device().index)
    from sqator.training.engine import Engine
    from sqator.training.loop import Loop

    own = ray.get(job)
    engine = Engine(own.network, config, gpu)
    loop = Loop(engine, config, own.training, own.validation, say)
    if checkpoint := ray.train.get_checkpoint():
        with checkpoint.as_directory() as folder:
            loop.restore(Path(folder))
    metrics: dict[str, Any] = {}
    for history in loop.epochs():
        if measure and (history.best_epoch == history.epochs or not metrics):
            metrics = measure(engine, own)
        with tempfile.TemporaryDirectory() as folder:
            loop.save(Path(folder))
            checkpoint = ray.train.Checkpoint.from_directory(folder)
            ray.train.report(metrics | {"epochs": history.epochs}, checkpoint)
