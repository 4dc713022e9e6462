"""Scoring's first batch against the published recipe, and where the time goes.

    python benchmarks/scoring.py PAIRS.jsonl

Each round has a newly loaded model and empty caches. The baselines are warm.
"""

import gc
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
from recipe import QuantisedRecipe, Recipe, mixed_report

from sqator.readers.source import Source
from sqator.scoring.folder import STARTER
from sqator.scoring.runtime import Runtime
from sqator.scoring.windows import lay_out
from sqator.training.config import load_config
from sqator.training.start import load_start

ROUND = """
import sys, time, sqator
from pathlib import Path
from sqator.readers.source import Source
pairs = [(pair.junior, pair.senior) for pair in Source([Path(sys.argv[1])])]
scorer = sqator.load()
started = time.perf_counter()
{}
print(time.perf_counter() - started)
"""


def timed(function, *arguments):
    started = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started, result


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True).stdout


def compare(path, pairs):
    texts = [mixed_report(pair) for pair in pairs]
    seconds = {}
    for name, kind in ("recipe", Recipe), ("recipe, int8", QuantisedRecipe):
        recipe = kind()
        recipe.encode(texts[:8])
        seconds[name], _ = timed(recipe.encode, texts)
    calls = {
        "score_many": "scorer.score_many(pairs)",
        "score, one at a time": "for pair in pairs: scorer.score(*pair)",
    }
    for name, call in calls.items():
        seconds[name] = median(float(python("-c", ROUND.format(call), path)) for _ in range(5))
    with tempfile.TemporaryDirectory() as scratch:
        command = "-m", "sqator", "score", path, "--out", Path(scratch, "results.jsonl")
        seconds["sqator score"] = median(timed(python, *command)[0] for _ in range(5))
    print(f"{'':22}pairs/s  x recipe  x int8")
    for name, spent in seconds.items():
        plain, quantised = seconds["recipe"] / spent, seconds["recipe, int8"] / spent
        print(f"{name:22}{len(pairs) / spent:7.1f}{plain:10.1f}{quantised:8.1f}")


def break_down(pairs):
    """On one core, beside the rate at which that core multiplies large fp32 matrices."""
    from threadpoolctl import threadpool_limits

    start = load_start(load_config())
    method, runtime = start.make_method(), Runtime(STARTER, shortcut=start.settings.shortcut)
    gc.freeze()  # as the scorer's workers do
    gc.set_threshold(50_000)
    reading, prepared = timed(lambda: [method.prepare(p.junior, p.senior) for p in pairs])
    inputs = [item.inputs for item in prepared]
    batches = [inputs[at : at + 32] for at in range(0, len(inputs), 32)]
    with patch("sqator.scoring.runtime.lay_out", wraps=lay_out) as encoded:
        network, logits = timed(lambda: [x for batch in batches for x in runtime.logits(batch)])
    wording, _ = timed(lambda: list(map(method.judge, prepared, logits)))
    for name, spent in ("alignment and facts", reading), ("network", network), ("rest", wording):
        print(f"{name:22}{1000 * spent / len(pairs):7.2f} ms a pair")
    rows = [row for call in encoded.call_args_list for row in call.args[0]]
    tokens = sum(len(window.ids) for row in rows for window in row)
    weights = sum(p.numel() for p in start.network.encoder.transformer.encoder.parameters())
    square = np.ones((2048, 2048), np.float32)
    with threadpool_limits(1):
        limit = 2 * len(square) ** 3 / min(timed(np.dot, square, square)[0] for _ in range(3))
    work = 2 * weights * tokens
    print(
        f"{tokens / len(pairs):.0f} tokens and {work / len(pairs) / 1e9:.2f} G operations a pair; "
        f"the network does {work / network / 1e9:.0f} G/s, a core {limit / 1e9:.0f} G/s in fp32"
    )


if __name__ == "__main__":
    given = list(Source([Path(sys.argv[1])]))
    compare(sys.argv[1], given)
    break_down(given)
