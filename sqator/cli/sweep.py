"""sqator sweep"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sqator.cli.reading import add_training_data_options, settings
from sqator.errors import require_extra


def add_options(parser: ArgumentParser) -> None:
    add_training_data_options(parser)
    parser.add_argument("--config", metavar="FILE", help="the settings that do not vary")
    parser.add_argument("--quick", action="store_true", help="few settings and few pairs")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: runs/sweep")


def run(args: Namespace) -> None:
    require_extra("train", "A sweep", "ray", "torch", "transformers", "deepspeed", "matplotlib")
    from sqator.sweep.plan import DEFAULT, QUICK
    from sqator.training.config import load_config

    plan = QUICK if args.quick else DEFAULT
    config = load_config(
        args.config,
        plan.training_defaults,
        # In full, because the best settings are saved for use from any folder.
        data=args.data and args.data.resolve(),
        corrections=args.corrections and [path.resolve() for path in args.corrections],
        reading=settings(args)["reading"],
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
