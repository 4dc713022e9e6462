"""Run the training loop on Ray Train."""

import os
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any

import ray
import ray.train
import torch
from ray.train.backend import Backend
from ray.train.torch import TorchConfig, TorchTrainer, get_device
from ray.util.queue import Queue

from sqator.errors import InputError
from sqator.models.network import Network
from sqator.training.config import TrainConfig
from sqator.training.loop import Loop
from sqator.training.targets import Example


@dataclass(repr=False)
class Job:
    """All that the workers need. They read no files and ask no hub."""

    config: TrainConfig
    network: Network
    training: list[Example]
    validation: list[Example]


def fit(job: Job, storage: str) -> ray.train.Checkpoint:
    """Train on the Ray cluster that this process has joined, and return the last checkpoint."""
    one_machine = sum(node["Alive"] for node in ray.nodes()) == 1
    if not (one_machine or job.config.storage):
        raise InputError("On several machines, set `storage` to a folder that all of them share.")
    scaling = scale(job.config.workers, ray.cluster_resources(), one_machine)
    gpu = bool(scaling.use_gpu)
    device = "GPU" if gpu else "CPU"
    print(f"Training on {scaling.num_workers} {device} worker(s), ZeRO-{job.config.zero_stage}")
    reference, lines = ray.put(job), Queue(actor_options={"num_cpus": 0})
    trainer = TorchTrainer(
        lambda: _work(ray.get(reference), gpu, lines),
        scaling_config=scaling,
        torch_config=_OneMachine() if one_machine else TorchConfig(),
        run_config=ray.train.RunConfig(
            name=f"sqator-{uuid.uuid4().hex[:8]}",
            storage_path=storage,
            failure_config=ray.train.FailureConfig(max_failures=job.config.max_failures),
            checkpoint_config=ray.train.CheckpointConfig(num_to_keep=1),
        ),
    )
    printer = Thread(target=_print_lines, args=[lines], daemon=True)
    printer.start()
    try:
        checkpoint = trainer.fit().checkpoint
    finally:
        lines.put(None)
        printer.join()
    assert checkpoint is not None
    return checkpoint


def scale(
    workers: int | None, resources: dict[str, float], one_machine: bool
) -> ray.train.ScalingConfig:
    """A worker for each GPU, or else one worker with all of a machine's cores."""
    gpus, cpus = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
    workers = workers or gpus or 1
    if workers > (gpus or cpus):
        raise InputError(
            f"{workers} workers need as many {'GPUs' if gpus else 'cores'}, "
            f"and there are {gpus or cpus}. Lower --workers."
        )
    each = {"GPU": 1} if gpus else {"CPU": cpus // workers if one_machine else 1}
    return ray.train.ScalingConfig(
        num_workers=workers, use_gpu=bool(gpus), resources_per_worker=each
    )


def _print_lines(lines: Queue) -> None:
    """Progress comes this way because Ray's own forwarding buries it in the workers' logs."""
    for line in iter(lines.get, None):
        print(line, flush=True)


def _work(job: Job, gpu: bool, lines: Queue) -> None:
    # DeepSpeed picks its device on import, which is why only workers import it.
    os.environ["DS_ACCELERATOR"] = "cuda" if gpu else "cpu"
    os.environ["LOCAL_RANK"] = str(get_device().index or 0) if gpu else os.environ["LOCAL_RANK"]
    from sqator.training.engine import Engine

    engine = Engine(job.network, job.config, gpu)
    loop = Loop(engine, job.config, job.training, job.validation, lines.put)
    if checkpoint := ray.train.get_checkpoint():
        with checkpoint.as_directory() as folder:
            loop.restore(Path(folder))
    for history in loop.epochs():
        with tempfile.TemporaryDirectory() as folder:
            loop.save(Path(folder))
            ray.train.report({"epoch": history.epochs}, ray.train.Checkpoint.from_directory(folder))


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
