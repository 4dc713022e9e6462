"""Run the training loop on Ray Train."""

import tempfile
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import ray
import ray.train
from ray.train.torch import TorchTrainer
from ray.util.queue import Queue

from sqator.errors import InputError
from sqator.machines import blind_to, here, machines
from sqator.training.config import TrainConfig
from sqator.training.meeting import OneMachine, SeveralMachines
from sqator.training.watch import watching
from sqator.training.worker import Job, Measure, work

_STARTS = 10  # Ray Train gives each attempt to place the workers a minute


def fit(job: Job, config: TrainConfig, storage: str) -> ray.train.Checkpoint:
    """Train on the Ray cluster that this process has joined, and return the last checkpoint."""
    # Progress comes through a queue, because Ray's own forwarding buries it in the workers' logs.
    lines = Queue(actor_options={"num_cpus": 0, "label_selector": here()})
    trainer = make_trainer(ray.put(job), config, storage, lines.put)
    printer = Thread(target=_print_lines, args=[lines], daemon=True)
    printer.start()
    try:
        with watching("GPU" if trainer.scaling_config.use_gpu else "CPU"):
            checkpoint = trainer.fit().checkpoint
    finally:
        lines.put(None)
        printer.join()
        lines.shutdown()
    assert checkpoint is not None
    return checkpoint


def make_trainer(
    job: "ray.ObjectRef[Job]",
    config: TrainConfig,
    storage: str,
    say: Callable[[str], object] = print,
    measure: Measure | None = None,
    callbacks: Sequence[Any] = (),
    shared: bool = False,
) -> TorchTrainer:
    """With `shared`, other runs use the cluster too, so this one takes the least it can."""
    cluster, resources = machines(), ray.cluster_resources()
    if several := len(cluster) > 1:
        _check_shared(config.storage)
    if shared:
        scaling = scale(config.workers or 1, resources, all_cores=False)
    elif several:
        scaling = spread(config.workers, resources, [int(m.get("CPU", 0)) for m in cluster])
    else:
        scaling = scale(config.workers, resources, all_cores=True)
    run = partial(work, job, config, bool(scaling.use_gpu), say, measure)
    return TorchTrainer(
        lambda: run(),  # Ray wants a function
        scaling_config=scaling,
        torch_config=SeveralMachines() if several else OneMachine(),
        run_config=ray.train.RunConfig(
            name=f"sqator-{uuid.uuid4().hex[:8]}",
            storage_path=storage if "://" in storage else str(Path(storage).resolve()),
            failure_config=ray.train.FailureConfig(  # type: ignore[call-arg]
                max_failures=config.max_failures,
                controller_failure_limit=-1 if shared else _STARTS,  # a trial waits its turn
            ),
            checkpoint_config=ray.train.CheckpointConfig(num_to_keep=1),
            callbacks=list(callbacks),
        ),
    )


def scale(
    workers: int | None, resources: dict[str, float], all_cores: bool
) -> ray.train.ScalingConfig:
    """A worker for each GPU, or else one worker, which may take all the cores."""
    gpus, cpus = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
    workers = workers or gpus or 1
    if workers > (gpus or cpus):
        raise InputError(
            f"{workers} workers need as many {'GPUs' if gpus else 'cores'}, "
            f"and there are {gpus or cpus}. Lower --workers."
        )
    each = {"GPU": 1} if gpus else {"CPU": cpus // workers if all_cores else 1}
    return ray.train.ScalingConfig(
        num_workers=workers, use_gpu=bool(gpus), resources_per_worker=each
    )


def spread(
    workers: int | None, resources: dict[str, float], cores: Sequence[int]
) -> ray.train.ScalingConfig:
    """A worker for each GPU, or else for each machine, and fewer while machines are missing."""
    if not resources.get("GPU"):
        workers = workers or sum(map(bool, cores))
    full: Any = scale(workers, resources, all_cores=False)
    each = full.resources_per_worker
    if not full.use_gpu:  # a worker's cores must all be on one machine
        sizes = range(1, max(cores) + 1)
        each = {"CPU": max(n for n in sizes if sum(c // n for c in cores) >= full.max_workers)}
    between: Any = (1, full.max_workers)  # Ray's type hints are still those of its older API
    return ray.train.ScalingConfig(
        num_workers=between, use_gpu=full.use_gpu, resources_per_worker=each
    )


def _check_shared(storage: str | None) -> None:
    cure = "set `storage` to a folder that all of them share."
    if not storage:
        raise InputError(f"On several machines, {cure}")
    if "://" not in storage:
        Path(storage).mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=storage) as marker:
            if blind := blind_to(Path(marker.name)):
                raise InputError(f"The machines {blind} do not see the files in {storage}: {cure}")


def _print_lines(lines: Queue) -> None:
    for line in iter(lines.get, None):
        print(line, flush=True)
