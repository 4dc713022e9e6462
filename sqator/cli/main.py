"""The `sqator` command. Each subcommand is the `run` of a module that is imported when needed."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

import sqator


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):
        # Job logs are files, and an English Windows console cannot encode Chinese.
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    try:
        import_module(f"sqator.cli.{args.command}").run(args)
    except sqator.InputError as error:
        print(f"sqator: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as in `sqator score ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        if error.filename is None:
            raise
        print(f"sqator: {error.filename}: {error.strerror}. Check the path.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser("sqator", description=sqator.__doc__)
    parser.add_argument("--version", action="version", version=sqator.__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, scores: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if scores:
            added.add_argument("--model", type=Path, metavar="DIR", help="default: the starter")
            added.add_argument("--major-only", action="store_true", help="pass minor errors")
        return added

    score = command("score", "score files of report pairs")
    score.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".jsonl or .csv")
    score.add_argument("--out", type=Path, metavar="FILE", help=".jsonl, .csv or .xlsx")

    diff = command("diff", "show the edits between two text files, and their scores")
    diff.add_argument("junior", type=Path, metavar="JUNIOR", help="the draft")
    diff.add_argument("senior", type=Path, metavar="SENIOR", help="the final report")

    evaluate = command("evaluate", "measure a model on labelled pairs")
    evaluate.add_argument("file", type=Path, metavar="FILE")
    evaluate.add_argument("--json", action="store_true", help="print JSON instead of a table")

    calibrate = command("calibrate", "set a model's threshold from labelled pairs")
    calibrate.add_argument("file", type=Path, metavar="FILE")
    calibrate.add_argument("--recall", type=float, default=0.95, help="default: %(default)s")
    calibrate.add_argument("--out", type=Path, metavar="DIR", required=True, help="the new model")

    train = command("train", "train a model on Ray Train and DeepSpeed", scores=False)
    train.add_argument(
        "--config", metavar="FILE", help="YAML, or starter, paper-bert, paper-t5, paper-llama"
    )
    train.add_argument("--data", metavar="FILE", help="default: the built-in material")
    train.add_argument(
        "--method",
        metavar="NAME",
        help="hybrid (the default), sqator, cosine, concat, abs, lora or cohan",
    )
    train.add_argument("--encoder", metavar="NAME", help="name or folder; default: the starter")
    train.add_argument("--terms", metavar="FILE", help="the site's own terms and boilerplate")
    train.add_argument("--workers", type=int, metavar="N", help="default: one a GPU, or one")
    train.add_argument("--zero-stage", type=int, metavar="N", help="2 (the default) or 3")
    train.add_argument("--epochs", type=int, metavar="N")
    train.add_argument("--out", metavar="DIR", help="default: a new folder under runs/")

    compare = command("compare", "train and compare methods on the same splits", scores=False)
    compare.add_argument("--data", type=Path, metavar="FILE", help="default: the built-in material")
    compare.add_argument("--config", metavar="FILE", help="settings for every method")
    compare.add_argument("--methods", nargs="+", metavar="NAME", help="method or method:encoder")
    compare.add_argument("--datasets", nargs="+", metavar="SITE", help="default: the paper's four")
    compare.add_argument("--raters", nargs="+", metavar="COLUMN", help="one label column a rater")
    compare.add_argument("--test-share", type=float, metavar="X", help="default: 0.2; built-in 0.1")
    compare.add_argument("--train-once", action="store_true", help="train on all sites together")
    compare.add_argument("--out", type=Path, metavar="DIR", help="default: runs/comparison")

    sweep = command("sweep", "sweep gamma, lambda and the aggregator on Ray Tune", scores=False)
    sweep.add_argument("--data", type=Path, metavar="FILE", help="default: the built-in material")
    sweep.add_argument("--config", metavar="FILE", help="the settings that do not vary")
    sweep.add_argument("--quick", action="store_true", help="few settings and few pairs")
    sweep.add_argument("--out", type=Path, metavar="DIR", help="default: runs/sweep")
    return parser
