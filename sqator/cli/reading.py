"""The options of every command that reads pairs."""

from argparse import ArgumentParser, Namespace

from sqator.readers.source import Source


def add_reading_options(parser: ArgumentParser) -> None:
    pass


def open_source(args: Namespace, labelled: bool = False) -> Source:
    return Source(args.files, labelled)
