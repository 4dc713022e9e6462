"""HTTP throughput and latency against baselines from the same run, on distinct pairs.

python benchmarks/serving.py [PAIRS.jsonl] [--rounds 3] [--memory with|without|only]
"""

from argparse import ArgumentParser
from itertools import takewhile
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil
from load import Figures, cpu_seconds, running

import sqator
from sqator.material.pairs import make_pairs
from sqator.readers.pairs import read_pairs
from sqator.records import Pair

ENDPOINTS = Path(__file__).with_name("endpoints.py")
SQATOR = ("-m", "sqator", "serve", "--port")
CLIENTS = {64: 8, 1: 32}  # by pairs in a request
STEADY_SHARE = 0.7  # of the rate that the concurrent clients reached
WARM_UP = 128
MEMORY_PAIRS = 100_000
FIGURES = (
    "64 a request, as a share of the rate in process (target 0.8)",
    "1 a request, as a share of what the two costs allow (target 0.8)",
    "64 a request, times the recipe (target 80)",
    "1 a request, times the recipe (target 40)",
    "1 client, ms over the empty endpoint (target 10)",
)


def show(name, figures):
    print(f"{name:40}", *(f"{value:10.1f}" for value in figures), flush=True)
    return figures


def in_process(pairs, seconds):
    scorer = sqator.load()
    list(scorer.stream(pairs[:WARM_UP]))
    cpu, start = cpu_seconds(psutil.Process()), perf_counter()
    timely = takewhile(lambda _: perf_counter() < start + seconds, pairs[WARM_UP:])
    count = sum(1 for _ in scorer.stream(timely))
    rate, cpu = (
        count / (perf_counter() - start),
        1000 * (cpu_seconds(psutil.Process()) - cpu) / count,
    )
    return show("in process", Figures(rate, float("nan"), float("nan"), cpu))


def under_load(name, server, pairs, size, seconds):
    """The rate under concurrent clients, having shown the latency under steady arrivals too."""
    half, clients = len(pairs) // 2, CLIENTS[size]
    busy = server.clients(pairs[:half], size, clients, seconds)
    show(f"{name}, {size} a request, {clients} clients", busy)
    steady = server.arrivals(pairs[half:], size, STEADY_SHARE * busy.rate, seconds)
    show(f"{name}, {size} a request, steady", steady)
    return busy.rate


def single_pairs(name, server, pairs, seconds):
    """The rate of many clients, and the median latency of one."""
    cut = len(pairs) // 4
    rate = under_load(name, server, pairs[cut:], 1, seconds)
    return rate, show(f"{name}, 1 client", server.clients(pairs[:cut], 1, 1, seconds)).median


def recipe_rate(pairs, seconds):
    """The better of its two rates. Its batches are of 8, so larger requests gain it nothing."""
    with running(ENDPOINTS, "recipe") as server:
        server.clients(pairs[:2], 1, 1)
        return max(
            show(f"recipe, {size} a request", server.clients(pairs, size, 2, seconds)).rate
            for size in (8, 1)
        )


def speed(pairs, seconds):
    print(f"{'':40}", *(f"{h:>10}" for h in ("pairs/s", "median ms", "p99 ms", "CPU ms/pair")))
    # No server sees a pair twice, so no cache helps more than it would in use.
    warm_up, cut = pairs[:WARM_UP], len(pairs) * 3 // 5
    direct = in_process(pairs, seconds).rate
    with running(ENDPOINTS, "empty") as server:
        server.clients(warm_up, 1, CLIENTS[1])
        empty, empty_median = single_pairs("empty", server, pairs, seconds)
    with running(*SQATOR) as server:
        server.clients(warm_up, 1, CLIENTS[1])
        many = under_load("Sqator", server, pairs[WARM_UP:cut], 64, seconds)
        single, median = single_pairs("Sqator", server, pairs[cut:], seconds)
    recipe = recipe_rate(pairs, seconds)
    allowed = 1 / (1 / direct + 1 / empty)
    return many / direct, single / allowed, many / recipe, single / recipe, median - empty_median


def summarise(rounds):
    """A shared machine's speed drifts, so each figure is the median of several rounds."""
    for title, values in zip(FIGURES, zip(*rounds, strict=True), strict=True):
        print(f"{title}: {np.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")


def memory(pairs):
    step, sizes = len(pairs) // 10, []
    with running(*SQATOR) as server:
        for end in range(step, 10 * step + 1, step):
            server.clients(pairs[end - step : end], 64, CLIENTS[64])
            sizes.append(server.megabytes())
            print(f"after about {end:,} pairs: {sizes[-1]:,.0f} MB", flush=True)
    print(f"memory: {sizes[-1] / sizes[4] - 1:+.1%} over the second half (target flat)")


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path, help="default: pairs from the material")
    parser.add_argument("--count", type=int, default=MEMORY_PAIRS, help="the most pairs to use")
    parser.add_argument("--seconds", type=float, default=10, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory", choices=["with", "without", "only"], default="with")
    args = parser.parse_args()
    rows = read_pairs(args.file) if args.file else make_pairs(args.count, seed=1)
    distinct = {(row.junior, row.senior): row for row in rows if isinstance(row, Pair)}
    pairs = list(distinct.values())[: args.count]
    if len(pairs) < 1000:
        parser.error("give at least 1,000 distinct pairs")
    print(f"{len(pairs):,} distinct pairs")
    if args.memory != "only":
        summarise([speed(pairs, args.seconds) for _ in range(args.rounds)])
    if args.memory != "without":
        memory(pairs)


if __name__ == "__main__":
    main()
