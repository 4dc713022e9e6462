"""Tell of machines that come and go during a run, and end a run that has none left."""

import _thread
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sqator.errors import InputError
from sqator.machines import machines

_PATIENCE_S = 600.0
_INTERVAL_S = 1.0


@contextmanager
def watching(device: str) -> Iterator[None]:
    """Ray Train would wait for a machine with this device for ever, and say nothing."""
    done, gave_up = Event(), Event()
    watcher = Thread(target=_watch, args=[device, _count(device), done, gave_up], daemon=True)
    watcher.start()
    try:
        yield
    except (SystemExit, KeyboardInterrupt):  # Ray Train answers Ctrl-C by exiting as if all is well
        if gave_up.is_set():
            raise InputError(
                f"No machine with a {device} has been in the cluster for "
                f"{_PATIENCE_S / 60:.0f} minutes. Bring one back, and train again."
            ) from None
        raise KeyboardInterrupt from None
    finally:
        done.set()
        watcher.join()


def _watch(device: str, known: int, done: Event, gave_up: Event) -> None:
    last_seen = time.monotonic()
    while not done.wait(_INTERVAL_S):
        if (count := _count(device)) != known:
            change = "joined" if count > known else "was lost"
            print(f"A machine {change}; the cluster now has {count} for training", flush=True)
        if known := count:
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > _PATIENCE_S:
            gave_up.set()
            return _thread.interrupt_main()  # Ctrl-C is the one way to stop Ray Train in good order


def _count(device: str) -> int:
    return sum(device in resources for resources in machines())
