"""Give a written model its threshold, manifest and card."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import sqator
from sqator.evaluation.metrics import report_figures
from sqator.records import Pair, Result
from sqator.scoring.card import write_card
from sqator.scoring.folder import Settings, seal
from sqator.training.config import TrainConfig
from sqator.training.data import Split, fingerprint
from sqator.training.threshold import fit_threshold

# The hybrid's span labels and the SVM's margin put the line at one half; Llama answers yes or no.
_AT_ONE_HALF = ("hybrid", "cohan", "lora")
_LIBRARIES = ("ray", "deepspeed", "torch", "transformers")


def finish(
    folder: Path, config: TrainConfig, settings: Settings, split: Split, notes: dict[str, Any]
) -> None:
    """The model is measured as it will be used, on the files in the folder."""

    def score(pairs: Sequence[Pair], threshold: float) -> list[Result]:
        seal(folder, settings, threshold, {})
        return list(sqator.load(folder).stream(pairs))

    threshold = config.threshold
    if threshold is None:
        threshold = 0.5 if config.method in _AT_ONE_HALF else "otsu"
    if threshold == "otsu":
        threshold = fit_threshold(score(split.training, 0.5))
    provenance = _provenance(config, split, notes)
    if split.validation:
        figures = report_figures(split.validation, score(split.validation, threshold))
        found = provenance["validation"] = {n: figures[n].value for n in ("macro_f1", "auc")}
        if found["auc"] is None:
            print("Validation: no figures, because the held-out pairs are all of one class")
        else:
            print("Validation: macro-F1 {macro_f1}, AUC {auc}".format(**found))
    write_card(folder, seal(folder, settings, threshold, provenance))


def _provenance(config: TrainConfig, split: Split, notes: dict[str, Any]) -> dict[str, Any]:
    return {
        "created": f"{datetime.now(UTC):%Y-%m-%d}",
        **notes,
        "data": "the site's own" if config.data else "built-in material (model-labelled)",
        "data_sha256": fingerprint(split.training),
        "training_pairs": len(split.training),
        "span_labelled_pairs": sum(bool(pair.edits) for pair in split.training),
        "validation_pairs": len(split.validation),
        "config": config.for_provenance(),
        "versions": {"sqator": sqator.__version__} | {name: version(name) for name in _LIBRARIES},
    }
