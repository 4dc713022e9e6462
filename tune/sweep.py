"""Sweep gamma, lambda and the aggregator on Ray Tune. The same as `sqator sweep`."""

import sys

from sqator.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["sweep", *sys.argv[1:]]))
