"""A fitted pipeline: its scores, and its files in a model folder."""

import os
from collections.abc import Sequence
from math import fsum, tanh
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, TypeAdapter

from sqator.cohan.features import Features, measure
from sqator.cohan.radlex import Ontology
from sqator.cohan.reading import Reader, Reading
from sqator.cohan.settings import CohanSettings
from sqator.errors import InputError
from sqator.records import Pair

SVM = "svm.json"
ONTOLOGY = "ontology.json"
THRESHOLD = 0.5  # the score on the SVM's boundary

_HIGHEST = 0.999999  # so that a score of 1 always means that stage 1 cleared the pair
_TERMS = TypeAdapter(dict[str, str])


class Svm(BaseModel):
    """The weights apply to the features as measured. A positive margin is harmless."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    weights: dict[str, float]
    bias: float

    def score(self, features: Features) -> float:
        margin = self.bias + fsum(weight * features[name] for name, weight in self.weights.items())
        return min((1 + tanh(margin)) / 2, _HIGHEST)


class _Saved(BaseModel):
    settings: CohanSettings
    svm: Svm


class CohanModel:
    def __init__(self, settings: CohanSettings, reader: Reader, svm: Svm) -> None:
        self.settings = settings
        self.svm = svm
        self._reader = reader

    def scores(self, pairs: Sequence[Pair]) -> list[float]:
        """Below 0.5 the changes are significant. Pairs that stage 1 clears score exactly 1."""
        return [self._score(self._reader.read(pair)) for pair in pairs]

    def _score(self, reading: Reading) -> float:
        if reading.cleared:
            return 1.0
        return self.svm.score(measure(reading, self.settings.features, self.settings.sections))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        saved = _Saved(settings=_for_saving(self.settings), svm=self.svm)
        (folder / SVM).write_text(saved.model_dump_json(indent=2) + "\n", "utf-8")
        if self._reader.ontology:
            (folder / ONTOLOGY).write_bytes(_TERMS.dump_json(self._reader.ontology.terms))

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            saved = _Saved.model_validate_json((folder / SVM).read_bytes())
            ontology = None
            if saved.settings.radlex:
                ontology = Ontology(_TERMS.validate_json((folder / ONTOLOGY).read_bytes()))
        except (OSError, ValueError):
            raise InputError(
                f"The model in {folder} is damaged: {SVM} or {ONTOLOGY} cannot be read. "
                "Copy or train it again."
            ) from None
        settings = _on_this_machine(saved.settings)
        if saved.svm.weights.keys() != measure(Reading([], []), settings.features, "both").keys():
            raise InputError(
                f"The model in {folder} has other features than this release. Retrain."
            )
        return cls(settings, Reader(settings, ontology), saved.svm)


def _for_saving(settings: CohanSettings) -> CohanSettings:
    """RadLex travels with the model. The others must be found from any working directory."""
    saved = settings.model_copy()
    saved.radlex = saved.radlex and Path(ONTOLOGY)
    saved.wordnet = saved.wordnet and saved.wordnet.absolute()
    if saved.spacy and Path(saved.spacy).is_dir():
        saved.spacy = str(Path(saved.spacy).absolute())
    return saved


def _on_this_machine(settings: CohanSettings) -> CohanSettings:
    """The environment can say where they are now, but cannot add what training did not use."""
    here = settings.model_copy()
    here.spacy = here.spacy and (os.environ.get("SQATOR_SPACY") or here.spacy)
    here.wordnet = here.wordnet and Path(os.environ.get("SQATOR_WORDNET") or here.wordnet)
    return here
