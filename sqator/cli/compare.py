"""sqator compare"""

from argparse import Namespace

from sqator.errors import require_extra


def run(args: Namespace) -> None:
    needed = ("ray", "torch", "transformers", "deepspeed", "sklearn", "matplotlib")
    require_extra("train", "A comparison", *needed)
    from sqator.comparison.run import Plan, compare

    options = {k: v for k, v in vars(args).items() if k != "command" and v is not None}

    print(f"Tables: {compare(Plan(**options))}")
