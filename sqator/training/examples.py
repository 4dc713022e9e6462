"""Turn labelled pairs into the examples that the loop learns from."""

from collections.abc import Iterable, Iterator
from typing import Any

from sqator.records import Pair
from sqator.scoring.method import Method
from sqator.scoring.methods import prepare_or_refuse
from sqator.training.targets import Example, make_example


def prepare_pairs(method: Method[Any], pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Any]]:
    """Each pair that the method can read, with what it made of it."""
    refusals = []
    for pair in pairs:
        if isinstance(prepared := prepare_or_refuse(method, pair), str):
            refusals.append(prepared)
        else:
            yield pair, prepared
    if refusals:
        print(f"Skipped {len(refusals)} pair(s); the first: {refusals[0]}")


def as_examples(prepared: Iterable[tuple[Pair, Any]]) -> list[Example]:
    """Pairs in which the network would have nothing to judge are left out."""
    return [make_example(pair, own) for pair, own in prepared if len(own.inputs.features)]


def make_examples(method: Method[Any], pairs: Iterable[Pair]) -> list[Example]:
    return as_examples(prepare_pairs(method, pairs))
