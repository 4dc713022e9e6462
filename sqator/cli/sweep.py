"""sqator sweep"""

from argparse import Namespace
from pathlib import Path

from sqator.errors import require_extra


def run(args: Namespace) -> None:
    require_extra("train", "A sweep", "ray", "torch", "transformers", "deepspeed", "matplotlib")
    from sqator.sweep.plan import DEFAULT, QUICK
    from sqator.training.config import load_config

    plan = QUICK if args.quick else DEFAULT
    config = load_config(
        args.config, plan.training_defaults, data=args.data and args.data.resolve()
    )
    if config.data is None and config.span_labelled_reports is None:
        config.span_labelled_reports = plan.span_labelled
    out = args.out or Path("runs", "sweep-quick" if args.quick else "sweep")
    from sqator.sweep.run import sweep

    for name, best in sweep(config, plan, out, plan.training_pairs if args.quick else None).items():
        print(
            f"{name}: gamma {best['gamma']}, lambda {best['lambda']}, {best['aggregator']}; "
            f"test macro-F1 {best['test']['macro_f1']['value']}. Settings: {out / best['config']}"
        )
