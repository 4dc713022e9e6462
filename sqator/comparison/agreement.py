"""Cohan's Table 1: how well stage 1 and the raters agree."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from sqator.cohan.reading import Reader
from sqator.comparison.raters import Ratings
from sqator.comparison.tables import Row, Table
from sqator.evaluation.metrics import Figure, Numbers, proportion

_RESAMPLES = 1000
_CAPTION = (
    "With 95% intervals. An unsure label is left out. Within a group stage 1 always gives the "
    "same label, which keeps Fleiss' κ low however well all agree; the free-marginal κ takes "
    "chance agreement to be one half."
)


def agreement_table(ratings: Ratings, reader: Reader) -> Table:
    cleared = np.array([reader.read(pair).cleared for pair in ratings.pairs], bool)
    names = ["stage 1", *ratings.labels]
    votes = np.array([cleared, *ratings.labels.values()], float).T  # None becomes NaN
    groups = {"non-significant": votes[cleared], "significant": votes[~cleared], "all": votes}
    rows = [_row(group, part, names) for group, part in groups.items()]
    return Table("cohan-agreement", "Agreement (after Cohan's Table 1)", _CAPTION, rows)


def fleiss_kappa(votes: Numbers) -> float:
    """A row for each item and a column for each rater: 1, 0 or NaN. Each item has two votes."""
    share = np.nanmean(votes, axis=1).mean()
    chance = share**2 + (1 - share) ** 2
    return float((_agreement(votes) - chance) / (1 - chance)) if chance < 1 else np.nan


def free_marginal_kappa(votes: Numbers) -> float:
    return 2 * _agreement(votes) - 1


def _agreement(votes: Numbers) -> float:
    yes, no = (votes == 1).sum(axis=1), (votes == 0).sum(axis=1)
    return float(np.mean((yes * (yes - 1) + no * (no - 1)) / ((yes + no) * (yes + no - 1))))


def _row(group: str, votes: Numbers, names: list[str]) -> Row:
    row: Row = {"stage_1_says": group, "pairs": len(votes)}
    sure = ~np.isnan(votes)
    for a, b in combinations(range(len(names)), 2):
        same, both = votes[:, a] == votes[:, b], sure[:, a] & sure[:, b]
        row[f"{names[a]} with {names[b]}"] = proportion(same.sum(), both.sum())
    rated = votes[sure.sum(axis=1) > 1]
    row["fleiss_kappa"] = _resampled(fleiss_kappa, rated)
    row["free_marginal_kappa"] = _resampled(free_marginal_kappa, rated)
    return row


def _resampled(statistic: Callable[[Numbers], float], votes: Numbers) -> Figure:
    if not len(votes) or np.isnan(value := statistic(votes)):
        return Figure(None, None, None)
    rng = np.random.default_rng(0)
    samples = [statistic(rng.choice(votes, len(votes))) for _ in range(_RESAMPLES)]
    return Figure(*np.round([value, *np.nanpercentile(samples, [2.5, 97.5])], 4).tolist())
