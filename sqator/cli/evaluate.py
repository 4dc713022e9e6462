"""sqator evaluate"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from sqator.cli.model import add_model_options, load_model
from sqator.evaluation.evaluate import evaluate


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_model_options(parser)


def run(args: Namespace) -> None:
    figures = evaluate(load_model(args), args.file)
    if args.json:
        print(json.dumps(figures, indent=2))
    else:
        show(figures)


def show(figures: dict[str, Any]) -> None:
    print(f"Model {figures['model']}, threshold {figures['threshold']:.3f}")
    print(
        f"{figures['pairs']:,} pairs, {figures['unqualified']:,} labelled unqualified; "
        f"{len(figures['skipped']):,} skipped"
    )
    for row in figures["skipped"][:10]:
        print(f"  skipped {row['reason']}")
    for title, part in (("Reports", figures), ("Spans", figures["spans"])):
        if part:
            print(f"\n{title:28}value  95% interval")
            for name, (low, high) in part["intervals"].items():
                shown = "n/a" if low is None else f"{part[name]:.3f}  {low:.3f} to {high:.3f}"
                print(f"  {name.replace('_', ' '):26}{shown}")
