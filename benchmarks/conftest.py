"""Speeds are reported as ratios to the published recipe, measured in the same run."""

from pathlib import Path

import pytest

from sqator.material.pairs import make_pairs
from sqator.readers.pairs import read_pairs
from sqator.records import Pair
from sqator.text.units import language

RATES = {}


def pytest_addoption(parser):
    parser.addoption("--pairs", type=Path, help="default: 250 Chinese pairs from the material")
    parser.addoption("--recipe-encoder", default="google-bert/bert-base-chinese")


@pytest.fixture(scope="session")
def pairs(request):
    if path := request.config.getoption("--pairs"):
        return [row for row in read_pairs(path) if isinstance(row, Pair)]
    return [pair for pair in make_pairs(700, seed=1) if language(pair.senior) == "zh"][:250]


@pytest.fixture
def measure(benchmark, pairs, request):
    """Time one pass over the pairs. `setup` gives the arguments afresh for each round."""

    def run(function, setup=None, rounds=1):
        arguments = setup and (lambda: ((setup(),), {}))
        results = benchmark.pedantic(function, setup=arguments, rounds=rounds)
        RATES[request.node.name.removeprefix("test_")] = len(pairs) / benchmark.stats["median"]
        return results

    return run


def pytest_terminal_summary(terminalreporter):
    baselines = {name: rate for name, rate in RATES.items() if name.startswith("recipe")}
    terminalreporter.section("pairs a second")
    for name, rate in RATES.items():
        ratios = "".join(f"{rate / base:8.1f} x {other}" for other, base in baselines.items())
        terminalreporter.line(f"{name:24}{rate:8.1f}{ratios}")
