"""Sweep gamma, lambda and the aggregator on Ray Tune. The same as `sqator sweep`."""

import sys

from sqator.cli.main import program

if __name__ == "__main__":
    program(["sweep", *sys.argv[1:]])
