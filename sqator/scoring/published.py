"""The `sqator` method as published: unmarked LCS spans, read within the whole mixed report."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from sqator.records import Span
from sqator.scoring.aggregate import aggregate
from sqator.scoring.folder import Settings
from sqator.scoring.method import Floats, Inputs, Prepared, Verdict, scored, sigmoid
from sqator.scoring.windows import Piece, Windower
from sqator.text.alignment import align
from sqator.text.mixed import mix
from sqator.text.spans import cover, group_phrases, to_span


@dataclass(repr=False)
class _Prepared(Prepared):
    phrases: list[tuple[Span, int]]  # what users see, and how many units each holds


class Published:
    def __init__(self, settings: Settings, windower: Windower) -> None:
        self._aggregator = settings.aggregator
        self._windower = windower

    def prepare(self, junior: str, senior: str) -> _Prepared:
        units: list[Span] = []
        phrases = []
        for group in group_phrases(junior, senior, align(junior, senior)):
            # A change of spacing has no tokens to pool.
            spans = [to_span(junior, senior, change) for change in group]
            spans = [span for span in spans if (span.junior_text + span.senior_text).strip()]
            units += spans
            phrases.append((to_span(junior, senior, cover(group)), len(spans)))
        pieces = [Piece(segment.text, slot=segment.span) for segment in mix(junior, units)]
        features = np.zeros((len(units), 0), np.float32)
        return _Prepared(Inputs(list(self._windower.windows(pieces)), features), units, phrases)

    def judge(self, prepared: _Prepared, logits: Floats) -> Verdict:
        scores = sigmoid(logits[:, 0]).tolist()
        remaining = iter(scores)
        spans = [
            scored(span, aggregate(self._aggregator, list(islice(remaining, count))))
            for span, count in prepared.phrases
        ]
        return Verdict(aggregate(self._aggregator, scores), spans)
