"""sqator calibrate"""

from argparse import Namespace

import sqator
from sqator.cli.evaluate import show
from sqator.evaluation.calibrate import calibrate
from sqator.evaluation.evaluate import evaluate


def run(args: Namespace) -> None:
    calibrate(sqator.load(args.model, major_only=args.major_only), args.file, args.recall, args.out)
    show(evaluate(sqator.load(args.out), args.file))
    print(
        "\nThe threshold was chosen on these pairs, so check it on others with `sqator evaluate`."
    )
    print(f"Model folder: {args.out.resolve()}")
