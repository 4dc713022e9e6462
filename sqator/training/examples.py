"""Turn labelled pairs into the examples that the loop learns from."""

from collections.abc import Sequence
from typing import Any

from sqator.records import Pair
from sqator.scoring.method import Method
from sqator.scoring.methods import prepare_or_refuse
from sqator.training.targets import Example, make_example


def make_examples(method: Method[Any], pairs: Sequence[Pair]) -> list[Example]:
    """Pairs in which the network would have nothing to judge are left out."""
    examples, refusals = [], []
    for pair in pairs:
        if isinstance(prepared := prepare_or_refuse(method, pair), str):
            refusals.append(prepared)
        elif len(prepared.inputs.features):
            examples.append(make_example(pair, prepared))
    if refusals:
        print(f"Skipped {len(refusals)} pair(s); the first: {refusals[0]}")
    return examples
