"""Cohan's Tables 2 and 3 and Figure 3: stage 2 by feature group and by section."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from sqator.cohan.features import Features, group_of, measure
from sqator.cohan.model import THRESHOLD
from sqator.cohan.reading import Reader
from sqator.cohan.settings import BEST, CohanSettings, Group, Sections
from sqator.comparison.folds import FOLDS, Folds, make_folds
from sqator.comparison.methods_table import FLOOR
from sqator.comparison.roc import Plot, Verdicts
from sqator.comparison.tables import Row, Table
from sqator.errors import InputError
from sqator.records import Pair

Groups = tuple[Group, ...]

_BASELINES: tuple[Groups, ...] = (("surface",), ("concepts",), ("surface", "concepts"))
_PROPOSED: tuple[Groups, ...] = (
    *(("readability",), ("bleu",), ("meteor",), ("rouge",)),
    *(("rouge", "bleu"), ("rouge", "meteor"), ("rouge", "wer"), ("rouge", "bleu", "meteor")),
    *(("rouge", "bleu", "meteor", "concepts"), BEST),
)
_FEATURES = "cohan-features", "Feature groups (after Cohan's Table 2)"
_SECTIONS = "cohan-sections", "Sections (after Cohan's Table 3)"


def feature_tables(
    pairs: Sequence[Pair], reader: Reader, settings: CohanSettings, seed: int
) -> tuple[list[Table], list[Plot]]:
    kept, rows = _measure(pairs, reader)
    try:
        folds = make_folds(kept, seed)
        by_groups = {
            _label(groups): folds.validate(_only(rows[settings.sections], groups), settings.c)
            for groups in (*_BASELINES, *_PROPOSED, settings.features)
        }
        by_section: dict[str, Verdicts] = {
            section: folds.validate(_only(part, settings.features), settings.c)
            for section, part in rows.items()
        }
    except InputError as error:
        return [Table(*names, f"Not made: {error}", []) for names in (_FEATURES, _SECTIONS)], []
    caption = (
        f"Means of {FOLDS} folds with 95% intervals, on the {len(kept):,} of {len(pairs):,} "
        "pairs outside the test split that stage 1 does not clear. F1 and FNR are of the "
        "unqualified class. A star: better than each baseline (paired t-test, p < 0.05)."
    )
    baselines = [_label(groups) for groups in _BASELINES]
    features = _rows("features", folds, by_groups, baselines)
    sections = _rows("sections", folds, by_section, ["findings", "impression"])
    return [
        Table(*_FEATURES, f"{caption} Sections: {settings.sections}.", features),
        Table(*_SECTIONS, f"{caption} Features: {_label(settings.features)}.", sections),
    ], _plots(by_groups, [*baselines, _label(settings.features)])


def _measure(
    pairs: Sequence[Pair], reader: Reader
) -> tuple[list[Pair], dict[Sections, list[Features]]]:
    """Every feature of each pair that reaches stage 2, once for all rows of the tables."""
    kept: list[Pair] = []
    rows: dict[Sections, list[Features]] = {section: [] for section in get_args(Sections)}
    for pair in pairs:
        if not (reading := reader.read(pair)).cleared:
            kept.append(pair)
            for section, part in rows.items():
                part.append(measure(reading, get_args(Group), section))
    return kept, rows


def _only(rows: Sequence[Features], groups: Groups) -> list[Features]:
    names = [name for name in rows[0] if group_of(name) in groups]
    return [{name: row[name] for name in names} for row in rows]


def _label(groups: Groups) -> str:
    return " + ".join(groups)


def _rows(
    column: str, folds: Folds, verdicts: dict[str, Verdicts], baselines: Sequence[str]
) -> list[Row]:
    floor = Verdicts(folds.bad, np.ones(len(folds.bad)), THRESHOLD)
    rows: list[Row] = [{column: FLOOR, "role": "floor"} | folds.cells(floor)]
    for label, own in verdicts.items():
        rivals = [] if label in baselines else [verdicts[name] for name in baselines]
        role: Row = {column: label, "role": "" if rivals else "baseline"}
        rows.append(role | folds.cells(own, rivals))
    return rows


def _plots(verdicts: dict[str, Verdicts], headline: Sequence[str]) -> list[Plot]:
    single = {label: v for label, v in verdicts.items() if label in get_args(Group)}
    chosen = {label: verdicts[label] for label in headline}
    return [
        Plot("roc-cohan-baselines", "Stage 2 and its baselines, folds pooled", chosen),
        Plot("roc-cohan-features", "Single feature groups, folds pooled", single),
    ]
