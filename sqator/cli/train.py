"""sqator train"""

import sys
from argparse import Namespace
from importlib.util import find_spec

from sqator.errors import InputError


def run(args: Namespace) -> None:
    needed = ("ray", "torch", "transformers", "deepspeed", "onnxscript", "yaml")
    if missing := [name for name in needed if not find_spec(name)]:
        raise InputError(
            f"Training needs the `train` extra ({missing[0]} is missing). "
            'In Sqator\'s folder, run: pip install ".[train]"'
        )
    from sqator.training.config import load_config

    options = {key: value for key, value in vars(args).items() if key not in ("command", "config")}
    config = load_config(args.config, **options)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]  # job logs are files
    from sqator.training.run import train

    print(f"Model folder: {train(config)}")
