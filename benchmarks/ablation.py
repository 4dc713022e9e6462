"""What the facts and the encoder each contribute.

    python benchmarks/ablation.py [--encoder-only DIR] LABELLED.jsonl...

The hybrid's fact branch is trained by itself, so scoring with it alone needs no second training.
The encoder alone is a model trained with `facts: false`.
"""

from argparse import ArgumentParser
from functools import partialmethod
from pathlib import Path
from unittest.mock import patch

import sqator
from sqator.evaluation.evaluate import evaluate
from sqator.scoring.runtime import Runtime

parser = ArgumentParser()
parser.add_argument("files", nargs="+", type=Path)
parser.add_argument("--encoder-only")
args = parser.parse_args()

with patch.object(Runtime, "logits", partialmethod(Runtime.logits, branches=slice(1, 2))):
    scorers = {"facts": sqator.load()}
if args.encoder_only:
    scorers["encoder"] = sqator.load(args.encoder_only)
scorers["both"] = sqator.load()

for path in args.files:
    for name, scorer in scorers.items():
        figures = evaluate(scorer, path)
        shown = (f"{key} {figures[key]:.3f}" for key in ("macro_f1", "false_negative_rate", "auc"))
        print(f"{path.name}, {name}:", ", ".join(shown))
