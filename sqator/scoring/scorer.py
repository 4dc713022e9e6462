"""The one Scorer that Python, the command line, HTTP and training all use."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from traceback import format_tb
from typing import Any

from sqator.errors import InputError
from sqator.records import Pair, Result, Skipped, why_unusable
from sqator.scoring.folder import STARTER, Aggregator, read_manifest
from sqator.scoring.method import Verdict
from sqator.scoring.methods import has_gpu, open_judge
from sqator.scoring.workers import spread

_CHUNK = 32  # pairs that one worker takes at a time
_CLOSE_CALL = 0.15  # distance from the threshold


class Scorer:
    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        major_only: bool = False,
        aggregator: Aggregator | None = None,
        gpu: bool = True,
    ) -> None:
        self.folder = STARTER if folder is None else Path(folder)
        self.manifest = read_manifest(self.folder)
        settings = self.manifest.settings
        if major_only and settings.method != "hybrid":
            raise InputError("Only hybrid models tell major from minor. Use such a model.")
        settings.major_only |= major_only
        settings.aggregator = aggregator or settings.aggregator
        self.name = self.manifest.name
        self.threshold = self.manifest.threshold
        self.on_gpu = gpu and has_gpu()
        self._judge = open_judge(self.folder, self.manifest, self.on_gpu)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the folder for itself."""
        kept = self.manifest.settings.model_dump(include={"major_only", "aggregator"})
        return partial(Scorer, gpu=self.on_gpu, **kept), (self.folder.absolute(),)

    def score(self, junior: str, senior: str) -> Result:
        """Score one draft against its final report."""
        return self.score_many([(junior, senior)])[0]

    def score_many(self, pairs: Iterable[tuple[str, str]]) -> list[Result]:
        """Score (junior, senior) pairs. This is quicker than one at a time, with equal results."""
        return list(self.stream(_as_pair(pair) for pair in pairs))

    def stream(self, rows: Iterable[Pair | Skipped]) -> Iterator[Result]:
        """One result for each row, in order, on every core and in bounded memory."""
        remaining = iter(rows)
        chunks = iter(lambda: list(islice(remaining, _CHUNK)), [])
        on_torch = self.on_gpu or self.manifest.settings.method == "lora"
        for results in spread(self.score_rows, chunks, portable=not on_torch):
            yield from results

    def score_rows(self, rows: Sequence[Pair | Skipped]) -> list[Result]:
        """One batch, in the calling thread. Several threads may call this at once."""
        rows = [_checked(row) for row in rows]
        verdicts = iter(self._verdicts([row for row in rows if isinstance(row, Pair)]))
        outcomes = [next(verdicts) if isinstance(row, Pair) else row.reason for row in rows]
        return [
            self._skipped(row.id, outcome)
            if isinstance(outcome, str)
            else self._scored(row.id, outcome)
            for row, outcome in zip(rows, outcomes, strict=True)
        ]

    def _verdicts(self, pairs: list[Pair]) -> list[Verdict | str]:
        """A fault in one pair harms no other."""
        try:
            return self._judge(pairs)
        except Exception as error:
            # Not the message, which can quote a report.
            fault, frames = type(error).__name__, "".join(format_tb(error.__traceback__))
        if len(pairs) != 1:
            return [verdict for pair in pairs for verdict in self._verdicts([pair])]
        logging.getLogger(__name__).error("Scoring a pair raised %s:\n%s", fault, frames)
        return [f"scoring failed with an internal {fault}"]

    def _scored(self, name: str | int | None, verdict: Verdict) -> Result:
        score = round(verdict.qa_score, 6)
        return {
            "id": name,
            "status": "scored",
            "qualified": score >= self.threshold,
            "qa_score": score,
            "needs_review": score < 1 and abs(score - self.threshold) < _CLOSE_CALL,
            "model": self.name,
            "spans": verdict.spans,
        }

    def _skipped(self, name: str | int | None, reason: str) -> Result:
        return {
            "id": name,
            "status": "skipped",
            "qualified": None,
            "qa_score": None,
            "needs_review": None,
            "model": self.name,
            "spans": [],
            "reason": reason,
        }


def _as_pair(pair: tuple[str, str]) -> Pair:
    # A record with two keys would unpack too, and its keys would be scored.
    if isinstance(pair, str | dict) or len(pair) != 2:
        raise InputError("score_many takes an iterable of (junior, senior) tuples.")
    return Pair(None, *pair)


def _checked(row: Pair | Skipped) -> Pair | Skipped:
    if isinstance(row, Pair) and (reason := why_unusable(row.junior, row.senior)):
        return Skipped(row.id, reason)
    return row
