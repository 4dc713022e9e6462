"""sqator train"""

from argparse import Namespace

from sqator.errors import require_extra


def run(args: Namespace) -> None:
    require_extra("train", "Training", "ray", "torch", "transformers", "deepspeed", "onnxscript")
    from sqator.training.config import load_config

    options = {key: value for key, value in vars(args).items() if key not in ("command", "config")}
    config = load_config(args.config, **options)

    from sqator.training.run import train

    print(f"Model folder: {train(config)}")
