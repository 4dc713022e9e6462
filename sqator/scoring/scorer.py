"""The one Scorer that Python, the command line and training all use."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

from joblib import cpu_count
from tokenizers import Tokenizer

from sqator.errors import InputError
from sqator.records import Pair, Result, Skipped, why_unusable
from sqator.scoring.folder import STARTER, TOKENIZER, read_manifest, read_terms
from sqator.scoring.method import Verdict
from sqator.scoring.methods import make_method
from sqator.scoring.runtime import Runtime

_CHUNK = 48  # pairs that one thread takes at a time
_CLOSE_CALL = 0.15  # distance from the threshold


class Scorer:
    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, major_only: bool = False
    ) -> None:
        self.folder = STARTER if folder is None else Path(folder)
        self.manifest = read_manifest(self.folder)
        settings = self.manifest.settings
        if major_only and not settings.major_only:
            if settings.method != "hybrid":
                raise InputError("Only hybrid models tell major from minor. Use such a model.")
            settings.major_only = True
        self.name = self.manifest.name
        self.threshold = self.manifest.threshold
        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        self._method = make_method(settings, tokenizer, read_terms(self.folder), self.threshold)
        self._runtime = Runtime(self.folder)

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
        first = next(chunks, [])
        if len(first) < _CHUNK:
            yield from self._score_chunk(first)
            return
        threads = cpu_count()
        with ThreadPoolExecutor(threads) as pool:
            pending: deque[Future[list[Result]]] = deque()
            for chunk in chain([first], chunks):
                pending.append(pool.submit(self._score_chunk, chunk))
                if len(pending) > 2 * threads:
                    yield from pending.popleft().result()
            for future in pending:
                yield from future.result()

    def _score_chunk(self, rows: list[Pair | Skipped]) -> list[Result]:
        rows = [_checked(row) for row in rows]
        prepared = [self._method.prepare(r.junior, r.senior) for r in rows if isinstance(r, Pair)]
        logits = self._runtime.logits([item.inputs for item in prepared]) if prepared else []
        verdicts = map(self._method.judge, prepared, logits)
        return [
            self._scored(row, next(verdicts)) if isinstance(row, Pair) else self._skipped(row)
            for row in rows
        ]

    def _scored(self, pair: Pair, verdict: Verdict) -> Result:
        score = round(verdict.qa_score, 6)
        return {
            "id": pair.id,
            "status": "scored",
            "qualified": score >= self.threshold,
            "qa_score": score,
            "needs_review": score < 1 and abs(score - self.threshold) < _CLOSE_CALL,
            "model": self.name,
            "spans": verdict.spans,
        }

    def _skipped(self, row: Skipped) -> Result:
        return {
            "id": row.id,
            "status": "skipped",
            "qualified": None,
            "qa_score": None,
            "needs_review": None,
            "model": self.name,
            "spans": [],
            "reason": row.reason,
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
