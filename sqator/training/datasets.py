"""The training, validation and test pairs that every method shares."""

from collections.abc import Sequence
from typing import NamedTuple

from sqator.errors import InputError
from sqator.material.pairs import make_pairs
from sqator.records import Pair
from sqator.training.config import TrainConfig, load_config
from sqator.training.data import FULL, Split, belongs, hide_span_labels, own_pairs, site_name, split

PAPER = ("abdomen", "neurology", "chest", FULL)

_TEST_SHARE = 0.2
_WHOLE_MATERIAL = 6000  # pairs that draw on each built-in report about once


class Dataset(NamedTuple):
    name: str
    split: Split
    test: list[Pair]


def starter_holdout() -> float:
    """The share of the built-in material that the starter model was not trained on."""
    return load_config("starter").validation_share


def default_test_share(config: TrainConfig) -> float:
    return _TEST_SHARE if config.data else starter_holdout()


def load_full(config: TrainConfig, test_share: float) -> Dataset:
    if not 0 < test_share < 1 - config.validation_share:
        raise InputError("--test-share must be above 0, and leave pairs to train on. Try 0.2.")
    if config.data:
        pairs = learnable = own_pairs(config, config.data)
    else:  # less training must not mean a smaller test
        pairs = make_pairs(max(config.material_pairs, _WHOLE_MATERIAL), config.seed)
        learnable = pairs[: config.material_pairs]
    test = split(pairs, test_share).validation
    rest = split(learnable, test_share).training
    # `split` takes the sources below a share, and those below the test's share are gone.
    training, validation = split(rest, test_share + config.validation_share)
    if config.span_labelled_reports is not None:
        training = hide_span_labels(training, config.span_labelled_reports, config.seed)
    return Dataset(FULL, Split(training, validation), test)


def select(full: Dataset, name: str) -> Dataset:
    """One body site's pairs, each in the part that it has in the full dataset."""
    name = site_name(name)

    def keep(pairs: Sequence[Pair]) -> list[Pair]:
        return [pair for pair in pairs if belongs(pair, name)]

    return Dataset(name, Split(*map(keep, full.split)), keep(full.test))
