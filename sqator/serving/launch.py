"""Run an application on a Ray of its own until a signal comes, and leave no process."""

# isort: off
from sqator.private_ray import ray_session  # its settings must come before Ray
# isort: on

import logging
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from unittest.mock import patch

import psutil

from sqator.serving.settings import DRAIN_SECONDS, LOGGING, RAY_VARIABLES

os.environ.update(RAY_VARIABLES | dict(os.environ))
os.environ["RAY_DISABLE_FAILURE_SIGNAL_HANDLER"] = "1"  # which takes SIGTERM for a crash
from ray import serve

from sqator.serving.ports import address

_NAME = "sqator"
_POLL_SECONDS = 0.1


def launch(build: Callable[[], serve.Application], host: str, port: int, cpus: int) -> None:
    # A flag, because an exception in the middle of Ray's start would orphan its processes.
    signals: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda number, _: signals.append(number))
    logging.getLogger("ray.serve").setLevel(logging.WARNING)
    with _own_ray(cpus):
        if not signals:
            serve.start(http_options={"host": host, "port": port}, logging_config=LOGGING)
        if not signals:
            serve.run_many([serve.RunTarget(build(), _NAME)], wait_for_applications_running=False)
        while not signals and not _is_running():
            time.sleep(_POLL_SECONDS)
        if not signals:
            print(f"Serving on http://{address(host, port)} (Ctrl-C stops it)", flush=True)
            while not signals:
                time.sleep(_POLL_SECONDS)
            _drain()


@contextmanager
def _own_ray(cpus: int) -> Iterator[None]:
    processes = []
    try:
        # Ray would replace our handler with one that exits at once.
        with patch("ray._private.utils.set_sigterm_handler"), ray_session(num_cpus=cpus):
            try:
                yield
            finally:
                processes = psutil.Process().children(recursive=True)
    finally:
        # Ray's workers and agents would outlive it by some seconds.
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(processes, timeout=1)


def _is_running() -> bool:
    application = serve.status().applications[_NAME]
    if application.status == "DEPLOY_FAILED":
        causes = [deployment.message for deployment in application.deployments.values()]
        raise RuntimeError("\n".join([application.message, *causes]))
    return application.status == "RUNNING"


def _drain() -> None:
    """In a thread, because it would wait for minutes if the signal has ended Ray too."""
    draining = Thread(target=serve.delete, args=[_NAME], daemon=True)
    draining.start()
    draining.join(DRAIN_SECONDS + 2)
