"""What a sweep tries, and on which pairs."""

from typing import Any, NamedTuple

from sqator.errors import InputError
from sqator.training.config import TrainConfig
from sqator.training.data import FULL, Split, hide_span_labels, site_name
from sqator.training.datasets import PAPER, Dataset, default_test_share, load_full, select

AGGREGATORS = ("average", "minimum")
_MATERIAL_PAIRS = 12_000  # enough for each site's share of the held-out material


class Setting(NamedTuple):
    gamma: float
    lambda_: float


# As in the paper's section 4.4, one setting varies while the other stays here.
CENTRE = Setting(0.1, 1.0)


class Plan(NamedTuple):
    gammas: tuple[float, ...]  # above ln 2 a pseudo-label can change sides
    lambdas: tuple[float, ...]
    epochs: int
    training_pairs: int  # of the built-in material, for each dataset
    span_labelled: int  # of those

    @property
    def training_defaults(self) -> dict[str, Any]:
        return {"method": "sqator", "epochs": self.epochs, "batch_size": 8}

    @property
    def settings(self) -> list[Setting]:
        varied = [CENTRE._replace(gamma=gamma) for gamma in self.gammas]
        varied += [CENTRE._replace(lambda_=lambda_) for lambda_ in self.lambdas]
        return list(dict.fromkeys([CENTRE, *varied]))


DEFAULT = Plan((0, 0.1, 0.2, 0.8, 1.5), (0, 0.2, 0.6, 1), 4, 300, 10)
QUICK = Plan((0.8,), (0.4,), 2, 100, 5)


def make_datasets(config: TrainConfig, plan: Plan, limit: int | None) -> list[Dataset]:
    """One for each body site with both classes in each of its parts, and one of all pairs."""
    test_share = default_test_share(config)
    changes: dict[str, Any] = {"span_labelled_reports": None}
    if config.data is None:
        # Validation, too, must come from the share that the packaged weights have not seen.
        test_share, limit = test_share / 2, plan.training_pairs
        changes |= {"validation_share": test_share, "material_pairs": _MATERIAL_PAIRS}
    full = load_full(config.model_copy(update=changes), test_share)
    sites = {site_name(pair.site) for pair in full.split.training if pair.site}
    datasets = []
    for name in [*sorted(sites - {FULL}), FULL] if config.data else PAPER:
        _, split, test = select(full, name)
        training, validation, test = (part[:limit] for part in (*split, test))
        if all(len({p.qualified for p in part}) == 2 for part in (training, validation, test)):
            if config.span_labelled_reports is not None:
                training = hide_span_labels(training, config.span_labelled_reports, config.seed)
            datasets.append(Dataset(name, Split(training, validation), test))
        elif name == FULL:
            raise InputError(
                "The training, validation and test parts each need qualified and unqualified "
                "drafts. Give more labelled pairs, or raise `validation_share`."
            )
        else:
            print(f"Too few pairs to sweep {name} by itself; they are part of {FULL}.")
    return datasets
