"""sqator diff"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.text import Text

import sqator
from sqator.cli import display
from sqator.cli.model import add_model_options, load_model
from sqator.readers.markup import plain
from sqator.readers.text import read_text


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("junior", type=Path, metavar="JUNIOR", help="the draft")
    parser.add_argument("senior", type=Path, metavar="SENIOR", help="the final report")
    parser.add_argument("--encoding", metavar="NAME", help="default: detected")
    add_model_options(parser)


def run(args: Namespace) -> None:
    texts = (plain(read_text(path, args.encoding)) for path in (args.junior, args.senior))
    # Two editors' line ends are no edit.
    junior, senior = ("\n".join(text.strip().splitlines()) for text in texts)
    result = load_model(args, gpu=False).score(junior, senior)  # a GPU takes seconds to start
    if result["status"] == "skipped":
        raise sqator.InputError(f"Cannot compare these files: {result['reason']}. Check them.")
    mixed, at = Text(), 0
    for span in result["spans"]:
        mixed.append(display.plain(junior[at : span["junior_range"][0]]) + display.edit(span))
        at = span["junior_range"][1]
    console = display.console()
    console.print(mixed + display.plain(junior[at:]), end="\n\n")
    for span in result["spans"]:
        console.print(display.span_line(span))
    console.print(display.verdict(result))
