"""Run one dataset's trials on Ray Tune, each a Ray Train run."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import ray
from ray import tune
from ray.tune.integration.ray_train import TuneReportCallback
from ray.tune.schedulers import ASHAScheduler
from ray.util.placement_group import PlacementGroup, remove_placement_group

from sqator.sweep.measure import measure
from sqator.sweep.plan import Setting
from sqator.training.config import TrainConfig
from sqator.training.launch import make_trainer
from sqator.training.worker import Job

CHECKPOINT = "checkpoint"  # in the folder of a trial that ran to its end


def run_trials(
    job: Job, config: TrainConfig, settings: Sequence[Setting], folder: Path, stop_poor: bool = True
) -> list[tune.Result]:
    """If the folder holds an interrupted run, only its unfinished trials are run."""
    resources = ray.cluster_resources()
    device = "GPU" if resources.get("GPU") else "CPU"
    workers = config.workers or 1
    # Pseudo-labels first change after one epoch, so until the second gamma makes no difference.
    halfway = max(2, (config.epochs + 1) // 2)
    scheduler = None
    if stop_poor and halfway < config.epochs:
        scheduler = ASHAScheduler("epochs", "score", "max", config.epochs + 1, halfway, 3)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        trial = partial(_trial, config=config, storage=config.storage or scratch)
        # A trial's driver only waits. Given a core, it would leave none for its worker.
        trainable = tune.with_resources(
            tune.with_parameters(trial, job=[ray.put(job)]), {"memory": 1}
        )
        if tune.Tuner.can_restore(str(folder)):
            tuner = tune.Tuner.restore(str(folder), trainable, restart_errored=True)
        else:
            tuner = tune.Tuner(
                trainable,
                param_space={"setting": tune.grid_search([list(s) for s in settings])},
                tune_config=tune.TuneConfig(
                    scheduler=scheduler,
                    max_concurrent_trials=max(1, int(resources[device]) // workers),
                    trial_dirname_creator=lambda trial: trial.trial_id,
                ),
                run_config=tune.RunConfig(
                    folder.name, str(folder.parent), verbose=0, callbacks=[_Ending(folder.name)]
                ),
            )
        with redirect_stdout(None):  # Tune's banners
            results = tuner.fit()
    if results.errors:
        raise results.errors[0]
    if results.num_terminated < len(settings):  # Tune answers Ctrl-C by returning
        raise KeyboardInterrupt
    return [results[i] for i in range(len(results))]


def _trial(
    params: dict[str, Any], job: "list[ray.ObjectRef[Job]]", config: TrainConfig, storage: str
) -> None:
    config = config.model_copy(update=Setting(*params["setting"])._asdict())
    trainer = make_trainer(
        job[0], config, storage, measure=_measure, callbacks=[TuneReportCallback()], shared=True
    )
    checkpoint = trainer.fit().checkpoint
    assert checkpoint is not None
    kept = Path(tune.get_context().get_storage().trial_fs_path, CHECKPOINT)
    with checkpoint.as_directory() as folder:
        shutil.rmtree(Path(folder, "deepspeed"))  # only for resuming, and most of the size
        shutil.copytree(folder, kept, dirs_exist_ok=True)


def _measure(engine: Any, job: Job) -> dict[str, Any]:
    group = ray.util.get_current_placement_group()
    assert group is not None
    return measure(engine, job) | {"group": group.id.hex()}


class _Ending(tune.Callback):
    def __init__(self, dataset: str) -> None:
        self._dataset = dataset

    def on_trial_complete(self, iteration: int, trials: list[Any], trial: Any, **info: Any) -> None:
        (gamma, lambda_), last = trial.config["setting"], trial.last_result
        # A stopped trial would keep its cores for ever: Ray Train frees them through the
        # dashboard, which a private Ray does not run.
        remove_placement_group(PlacementGroup(ray.PlacementGroupID.from_hex(last["group"])))
        print(
            f"{self._dataset}: gamma {gamma}, lambda {lambda_}: "
            f"macro-F1 {last['score']:.3f} after {last['epochs']} epochs",
            file=sys.stderr,
        )
