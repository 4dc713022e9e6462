"""sqator evaluate"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from sqator.cli.model import add_model_options, load_model
from sqator.cli.reading import add_reading_options, open_source


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_model_options(parser)
    add_reading_options(parser)


def run(args: Namespace) -> None:
    from sqator.evaluation.evaluate import evaluate  # late, so that --help stays quick
    from sqator.readers.pairs import read_labelled

    data = read_labelled(open_source(args, labelled=True))
    figures = evaluate(load_model(args), data)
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
