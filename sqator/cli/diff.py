"""sqator diff"""

from argparse import Namespace

from rich.text import Text

import sqator
from sqator.cli import display
from sqator.readers.text import read_text


def run(args: Namespace) -> None:
    # Two editors' line ends are no edit.
    junior, senior = (
        "\n".join(read_text(path).strip().splitlines()) for path in (args.junior, args.senior)
    )
    result = sqator.load(args.model, major_only=args.major_only).score(junior, senior)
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
