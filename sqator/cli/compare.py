"""sqator compare"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sqator.cli.reading import add_training_data_options, settings
from sqator.errors import require_extra


def add_options(parser: ArgumentParser) -> None:
    add_training_data_options(parser)
    parser.add_argument("--config", metavar="FILE", help="settings for every method")
    parser.add_argument("--methods", nargs="+", metavar="NAME", help="method or method:encoder")
    parser.add_argument("--datasets", nargs="+", metavar="SITE", help="default: the paper's four")
    parser.add_argument("--raters", nargs="+", metavar="COLUMN", help="one label column a rater")
    parser.add_argument("--test-share", type=float, metavar="X", help="default: 0.2; built-in 0.1")
    parser.add_argument("--train-once", action="store_true", help="train on all sites together")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: runs/comparison")


def run(args: Namespace) -> None:
    needed = ("ray", "torch", "transformers", "deepspeed", "sklearn", "matplotlib")
    require_extra("train", "A comparison", *needed)
    from sqator.comparison.run import Plan, compare

    print(f"Tables: {compare(Plan(**settings(args)))}")
