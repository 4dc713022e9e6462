"""Start a server, and send it pairs from concurrent clients or at a steady rate."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from itertools import takewhile
from time import perf_counter
from typing import NamedTuple

import aiohttp
import numpy as np
import psutil
import uvloop


class Figures(NamedTuple):
    rate: float  # pairs a second
    median: float  # milliseconds a request
    p99: float
    cpu: float  # milliseconds of the server's processes a pair


def _total(root, measure):
    total = 0
    for process in root, *root.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += measure(process)
    return total


def cpu_seconds(root):
    """Of a process and all that it has started."""
    return _total(root, lambda process: sum(process.cpu_times()[:4]))


class Server:
    def __init__(self, process, port):
        self.process = process
        self.url = f"http://127.0.0.1:{port}/v1/score"

    def clients(self, pairs, size, clients, seconds=float("inf")):
        """Each client sends its next request when it has the last answer."""

        async def drive(post, bodies):
            end = perf_counter() + seconds
            remaining = takewhile(lambda _: perf_counter() < end, bodies)

            async def client():
                for body in remaining:
                    await post(body, perf_counter())

            await asyncio.gather(*(client() for _ in range(clients)))

        return uvloop.run(self._measure(drive, pairs, size))

    def arrivals(self, pairs, size, rate, seconds):
        """Latency counts from when a request was due, so a late sender hides nothing."""

        async def drive(post, bodies):
            start = perf_counter()
            async with asyncio.TaskGroup() as requests:
                for number, body in enumerate(bodies):
                    due = start + number * size / rate
                    if due > start + seconds:
                        break
                    await asyncio.sleep(due - perf_counter())
                    requests.create_task(post(body, min(due, perf_counter())))

        return uvloop.run(self._measure(drive, pairs, size))

    def megabytes(self):
        """Proportional, so that memory which the processes share counts once."""
        return _total(self.process, lambda process: process.memory_full_info().pss) / 1e6

    async def _measure(self, drive, pairs, size):
        latencies = []
        bodies = [_body(pairs[at : at + size]) for at in range(0, len(pairs) - size + 1, size)]
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(connector=connector, raise_for_status=True) as session:

            async def post(body, since):
                async with session.post(self.url, data=body) as response:
                    await response.read()
                latencies.append(1000 * (perf_counter() - since))

            cpu, start = cpu_seconds(self.process), perf_counter()
            await drive(post, bodies)
            seconds, cpu = perf_counter() - start, cpu_seconds(self.process) - cpu
        count = size * len(latencies)
        return Figures(count / seconds, *np.percentile(latencies, [50, 99]), 1000 * cpu / count)


def _body(pairs):
    records = [{"id": pair.id, "junior": pair.junior, "senior": pair.senior} for pair in pairs]
    return json.dumps({"pairs": records}, ensure_ascii=False).encode()


@contextmanager
def running(*arguments):
    """Run Python with these arguments and then a free port, until the block ends."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, *map(str, [*arguments, port])]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not any(line.startswith("Serving on") for line in process.stdout):
                sys.exit("The server did not start.")
            yield Server(process, port)
        finally:
            process.terminate()
