"""sqator calibrate"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import sqator
from sqator.cli.evaluate import show
from sqator.cli.model import add_model_options, load_model
from sqator.evaluation.calibrate import calibrate
from sqator.evaluation.evaluate import evaluate


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--recall", type=float, default=0.95, help="default: %(default)s")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the new model")
    add_model_options(parser)


def run(args: Namespace) -> None:
    calibrate(load_model(args), args.file, args.recall, args.out)
    show(evaluate(sqator.load(args.out), args.file))
    print(
        "\nThe threshold was chosen on these pairs, so check it on others with `sqator evaluate`."
    )
    print(f"Model folder: {args.out.resolve()}")
