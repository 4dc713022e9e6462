"""Sqator scores a junior radiologist's draft against the senior's final report."""

from os import PathLike
from typing import TYPE_CHECKING

from sqator.errors import InputError

if TYPE_CHECKING:
    from sqator.scoring.scorer import Scorer

__all__ = ["InputError", "load"]
__version__ = "0.1.0"


def load(
    folder: str | PathLike[str] | None = None, *, major_only: bool = False, gpu: bool = True
) -> "Scorer":
    """Open a model folder, or the starter model.

    With major_only, minor errors do not count. A GPU is used if there is one, unless gpu is False.
    """
    from sqator.scoring.scorer import Scorer  # late, so that `sqator --help` stays quick

    return Scorer(folder, major_only=major_only, gpu=gpu)
