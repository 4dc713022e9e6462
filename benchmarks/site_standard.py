"""Adapt the starter to a simulated site that has its own standard and report labels only.

    python benchmarks/site_standard.py LABELLED.jsonl...

The files need span labels, from which the site's report labels are worked out.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

import sqator
from sqator.evaluation.metrics import report_figures
from sqator.readers.pairs import read_labelled
from sqator.training.config import load_config
from sqator.training.data import split
from sqator.training.run import train

LABELS = 300


def by_the_sites_standard(pair):
    """This site lets minor errors pass, and fails a draft for a spelling mistake."""
    failed = any(edit.level == 2 or edit.category == "typo" for edit in pair.edits)
    return replace(pair, qualified=not failed, edits=None)


def main(paths):
    pairs = [pair for path in paths for pair in read_labelled(Path(path)).pairs if pair.edits]
    Random(0).shuffle(pairs)
    site = [by_the_sites_standard(pair) for pair in pairs]
    test = site[LABELS:]
    agreed = [ours.qualified == its.qualified for ours, its in zip(pairs, site, strict=True)]
    parts = {
        "all test pairs": test,
        "where the standards differ": [
            p for p, a in zip(test, agreed[LABELS:], strict=True) if not a
        ],
        "where they agree": [p for p, a in zip(test, agreed[LABELS:], strict=True) if a],
    }
    with tempfile.TemporaryDirectory() as scratch:
        config = load_config(data=paths[0], out=Path(scratch, "model"))
        adapted = sqator.load(train(config, split(site[:LABELS], config.validation_share)))
    for title, part in parts.items():
        for name, scorer in ("starter", sqator.load()), ("adapted", adapted):
            figures = report_figures(part, list(scorer.stream(part)))
            shown = (f"{key} {figures[key].value:.3f}" for key in ("accuracy", "macro_f1", "auc"))
            print(f"{title} ({len(part)}), {name}:", ", ".join(shown))


if __name__ == "__main__":
    main(sys.argv[1:])
