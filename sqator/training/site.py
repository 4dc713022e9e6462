"""Ready a trained hybrid to learn a site's own standard."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch

from sqator.facts.evidence import Lexicon, gather
from sqator.models.network import Network, collate
from sqator.records import HARMLESS, Pair
from sqator.scoring.hybrid import ruling
from sqator.text.spans import find_spans
from sqator.training.targets import UNKNOWN, Example

# No site passes a left/right swap, or fails a draft for the senior's attestation.
_NEVER_DISPUTED = ("side", "boilerplate")
_FEWEST_PAIRS = 5
_SAMPLE = 2000


def disputed_rulings(pairs: Sequence[Pair], terms: str) -> set[str]:
    """The categories that the facts would rule on by themselves, but the labels see otherwise."""
    lexicon = Lexicon.load([terms])
    labels = defaultdict(list)
    for pair in pairs[:_SAMPLE]:
        spans = find_spans(pair.junior, pair.senior)
        evidence = gather(lexicon, pair.junior, pair.senior, spans)
        for category in set(map(ruling, spans, evidence)) - {None, *_NEVER_DISPUTED}:
            labels[str(category)].append(bool(pair.qualified))
    # A harmless edit often stands beside an error, so only nearly unanimous labels dispute it.
    limit = 0.25 * fmean(bool(pair.qualified) for pair in pairs)
    return {
        category
        for category, qualified in labels.items()
        if len(qualified) >= _FEWEST_PAIRS
        and (fmean(qualified) < limit if category in HARMLESS else fmean(qualified) > 0.2)
    }


@torch.no_grad()
def narrow_blame(network: Network, examples: Sequence[Example]) -> None:
    """If the network finds an unqualified draft's error, the label says nothing of other spans.

    The paper blames every span, which would make the network unlearn what is harmless. That
    start is kept for the drafts in which it finds nothing: they show the site's own standard.
    """
    network.eval()
    for example in examples:
        if not (example.manual or example.qualified):
            logits = network(*collate([example.inputs], network.head.slots))[..., 0].mean(1)
            if logits.min() < 0:
                example.harmless = np.where(logits == logits.min(), 0, UNKNOWN).astype(np.float32)
