"""How the workers find each other."""

import os
import tempfile
from pathlib import Path
from typing import Any

import psutil
import ray.train
import torch
from ray.train.backend import Backend
from ray.train.torch import TorchConfig
from ray.train.torch.config import _TorchBackend


class OneMachine(TorchConfig):
    """Workers meet through a file. Torch's usual TCP store listens on every address and looks
    its clients up in DNS."""

    @property
    def backend_cls(self) -> type[Backend]:
        return _FileBackend


class SeveralMachines(TorchConfig):
    """Workers meet on the network that Ray uses. Gloo would go by the machine's name, which
    often stands for a loopback address."""

    @property
    def backend_cls(self) -> type[Backend]:
        return _NetworkBackend


class _FileBackend(Backend):
    share_cuda_visible_devices = True

    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        self._folder = tempfile.TemporaryDirectory()
        url = Path(self._folder.name, "store").as_uri()
        gpu = "GPU" in worker_group.get_resources_per_worker()
        worker_group.execute(_join, url, "nccl" if gpu else "gloo")

    def on_shutdown(self, worker_group: Any, backend_config: Any) -> None:
        self._folder.cleanup()


class _NetworkBackend(_TorchBackend):
    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        worker_group.execute(_choose_interface)
        super().on_start(worker_group, backend_config)


def _join(url: str, backend: str) -> None:
    context = ray.train.get_context()
    rank, size = context.get_world_rank(), context.get_world_size()
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(size))
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    torch.distributed.init_process_group(backend, url, rank=rank, world_size=size)


def _choose_interface() -> None:
    own = ray.util.get_node_ip_address()
    for name, addresses in psutil.net_if_addrs().items():
        if any(address.address == own for address in addresses):
            os.environ.setdefault("GLOO_SOCKET_IFNAME", name)
