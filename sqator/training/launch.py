"""Run the training loop on Ray Train."""

import os
import tempfile
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import ray
import ray.train
import torch
from ray.train.backend import Backend
from ray.train.torch import TorchConfig, TorchTrainer
from ray.util.queue import Queue

from sqator.errors import InputError
from sqator.training.config import TrainConfig
from sqator.training.worker import Job, Measure, work


def fit(job: Job, config: TrainConfig, storage: str) -> ray.train.Checkpoint:
    """Train on the Ray cluster that this process has joined, and return the last checkpoint."""
    # Progress comes through a queue, because Ray's own forwarding buries it in the workers' logs.
    lines = Queue(actor_options={"num_cpus": 0})
    trainer = make_trainer(ray.put(job), config, storage, lines.put)
    printer = Thread(target=_print_lines, args=[lines], daemon=True)
    printer.start()
    try:
        checkpoint = trainer.fit().checkpoint
    except SystemExit:  # Ray Train answers Ctrl-C by exiting as if all were well
        raise KeyboardInterrupt from None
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
    one_machine = sum(node["Alive"] for node in ray.nodes()) == 1
    if not (one_machine or config.storage):
        raise InputError("On several machines, set `storage` to a folder that all of them share.")
    workers = config.workers or (1 if shared else None)
    scaling = scale(workers, ray.cluster_resources(), one_machine and not shared)
    gpu = bool(scaling.use_gpu)
    device = "GPU" if gpu else "CPU"
    say(f"Training on {scaling.num_workers} {device} worker(s), ZeRO-{config.zero_stage}")
    run = partial(work, job, config, gpu, say, measure)
    return TorchTrainer(
        lambda: run(),  # Ray wants a function
        scaling_config=scaling,
        torch_config=_OneMachine() if one_machine else TorchConfig(),
        run_config=ray.train.RunConfig(
            name=f"sqator-{uuid.uuid4().hex[:8]}",
            storage_path=storage if "://" in storage else str(Path(storage).resolve()),
            failure_config=ray.train.FailureConfig(max_failures=config.max_failures),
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


def _print_lines(lines: Queue) -> None:
    for line in iter(lines.get, None):
        print(line, flush=True)


class _OneMachine(TorchConfig):
    """Workers meet through a file. Torch's usual TCP store listens on every address and looks
    its clients up in DNS."""

    @property
    def backend_cls(self) -> type[Backend]:
        return _FileBackend


class _FileBackend(Backend):
    share_cuda_visible_devices = True

    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        self._folder = tempfile.TemporaryDirectory()
        url = Path(self._folder.name, "store").as_uri()
        gpu = "GPU" in worker_group.get_resources_per_worker()
        worker_group.execute(_join, url, "nccl" if gpu else "gloo")

    def on_shutdown(self, worker_group: Any, backend_config: Any) -> None:
        self._folder.cleanup()


def _join(url: str, backend: str) -> None:
    context = ray.train.get_context()
    rank, size = context.get_world_rank(), context.get_world_size()
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(size))
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    torch.distributed.init_process_group(backend, url, rank=rank, world_size=size)
