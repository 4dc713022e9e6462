"""Time one dataset's trials as the sweep runs them, and as a plain grid would.

    python benchmarks/sweep_against_grid.py [NUMBER_OF_SETTINGS]

The grid trains each setting to its end, once for each aggregator. It is given the prepared data,
which a plain grid would make again for each trial.
"""

import sys
import tempfile
import time
from pathlib import Path

from sqator.private_ray import ray_session
from sqator.sweep.plan import AGGREGATORS, DEFAULT, make_datasets
from sqator.sweep.trials import run_trials
from sqator.training.config import load_config
from sqator.training.run import make_job
from sqator.training.start import load_start

config = load_config(**DEFAULT.training_defaults, span_labelled_reports=DEFAULT.span_labelled)
job = make_job(load_start(config), make_datasets(config, DEFAULT, None)[-1].split)
settings = DEFAULT.settings[: int(sys.argv[1]) if sys.argv[1:] else None]
seconds = {}
with ray_session(), tempfile.TemporaryDirectory() as scratch:
    for name, trials in ("sweep", settings), ("grid", settings * len(AGGREGATORS)):
        started = time.monotonic()
        run_trials(job, config, trials, Path(scratch, name), stop_poor=name == "sweep")
        seconds[name] = round(time.monotonic() - started)
print(
    f"{len(settings)} settings: {seconds}, {seconds['grid'] / seconds['sweep']:.2f} times as fast"
)
