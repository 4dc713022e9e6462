"""sqator train"""

from argparse import ArgumentParser, Namespace

from sqator.cli.reading import add_training_data_options, settings
from sqator.errors import require_extra


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config", metavar="FILE", help="YAML, or starter, paper-bert, paper-t5, paper-llama"
    )
    add_training_data_options(parser)
    parser.add_argument(
        "--method",
        metavar="NAME",
        help="hybrid (the default), sqator, cosine, concat, abs, lora or cohan",
    )
    parser.add_argument("--encoder", metavar="NAME", help="name or folder; default: the starter")
    parser.add_argument("--terms", metavar="FILE", help="the site's own terms and boilerplate")
    parser.add_argument("--workers", type=int, metavar="N", help="default: one a GPU, or one")
    parser.add_argument("--zero-stage", type=int, metavar="N", help="2 (the default) or 3")
    parser.add_argument("--epochs", type=int, metavar="N")
    parser.add_argument("--out", metavar="DIR", help="default: a new folder under runs/")


def run(args: Namespace) -> None:
    require_extra("train", "Training", "ray", "torch", "transformers", "deepspeed", "onnxscript")
    from sqator.training.config import load_config

    options = settings(args)
    config = load_config(options.pop("config", None), **options)

    from sqator.training.run import train

    print(f"Model folder: {train(config)}")
