"""The `hybrid` method: a comparison of clinical facts, and an encoder that reads each span."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from sqator.errors import InputError
from sqator.facts.evidence import FEATURES, Evidence, gather
from sqator.facts.terms import Lexicon
from sqator.records import HARMLESS, SIGNIFICANT, ScoredSpan, Span
from sqator.scoring.aggregate import aggregate
from sqator.scoring.excerpts import excerpts
from sqator.scoring.folder import Settings
from sqator.scoring.method import Floats, Inputs, Prepared, Verdict, scored, sigmoid
from sqator.scoring.reasons import reason
from sqator.scoring.windows import Windower
from sqator.text.spans import find_spans
from sqator.text.units import language

# The columns of a span's logits. Categories are in the order of records.CATEGORIES.
IS_HARMLESS, IS_MAJOR, FIRST_CATEGORY = 0, 1, 2

# The score of an error that is beyond doubt, by (major, outright miss).
_FLOOR = {(False, False): 0.30, (False, True): 0.25, (True, False): 0.08, (True, True): 0.02}
# A plain contradiction, such as left against right, is flagged whatever the network says.
_CERTAIN = 0.97


@dataclass(repr=False)
class _Prepared(Prepared):
    spans: list[Span]
    evidence: list[Evidence]
    rulings: list[str | None]
    language: str


class Hybrid:
    def __init__(
        self, settings: Settings, windower: Windower, terms: str, threshold: float
    ) -> None:
        if unknown := set(settings.features) - set(FEATURES):
            raise InputError(
                f"The model uses fact features that this release lacks ({min(unknown)}). "
                "Upgrade Sqator."
            )
        self._settings = settings
        self._windower = windower
        self._threshold = threshold
        self._lexicon = Lexicon.load([terms] if terms else [])
        self._columns = [FEATURES.index(name) for name in settings.features]

    def prepare(self, junior: str, senior: str) -> _Prepared:
        spans = find_spans(junior, senior)
        evidence = gather(self._lexicon, junior, senior, spans)
        rulings = [ruling(span, found) for span, found in zip(spans, evidence, strict=True)]
        if not self._columns:  # trained with `facts: false`; they then only word the reasons
            evidence = [replace(found, novel=([], [])) for found in evidence]
            rulings = ["format" if span.cosmetic else None for span in spans]
        rulings = [
            None if ruled in self._settings.disputed and not span.cosmetic else ruled
            for span, ruled in zip(spans, rulings, strict=True)
        ]
        unsettled = [i for i, ruled in enumerate(rulings) if ruled not in HARMLESS]
        units = [spans[i] for i in unsettled]
        novel = [evidence[i].novel for i in unsettled]
        windows = [
            window
            for pieces in excerpts(junior, units, novel)
            for window in self._windower.windows(pieces)
        ]
        features = np.array([evidence[i].features for i in unsettled], np.float32)
        inputs = Inputs(windows, features.reshape(-1, len(FEATURES))[:, self._columns])
        return _Prepared(inputs, units, spans, evidence, rulings, language(senior))

    def judge(self, prepared: _Prepared, logits: Floats) -> Verdict:
        rows = iter(logits)
        spans = []
        errors: list[Hashable] = []
        for span, evidence, ruled in zip(
            prepared.spans, prepared.evidence, prepared.rulings, strict=True
        ):
            if ruled in HARMLESS:
                result = scored(span, 1.0)
                result["level"], result["category"] = "harmless", ruled
            else:
                result = self._assess(span, next(rows), certain=ruled is not None)
            category = str(result["category"])
            before, after = span.junior_text, span.senior_text
            if named := next((d for d in evidence.differences if d.category == category), None):
                before, after = named.before, named.after
            result["section"] = evidence.section
            result["reason"] = reason(prepared.language, category, before, after)
            spans.append(result)
            errors.append(evidence.differences[0].key if evidence.differences else (before, after))
        scores = [span["score"] for span in spans]
        return Verdict(aggregate(self._settings.aggregator, scores, _matched(spans, errors)), spans)

    def _assess(self, span: Span, logits: Floats, certain: bool) -> ScoredSpan:
        harmless, major = sigmoid(logits[:FIRST_CATEGORY]).tolist()
        chance = 1 - harmless
        if_harmless, if_significant = np.split(logits[FIRST_CATEGORY:], [len(HARMLESS)])
        category = SIGNIFICANT[if_significant.argmax()]
        if certain:
            chance = max(chance, _CERTAIN)
        floor = _FLOOR[major >= 0.5, category == "missed"]
        score = _score(chance, floor)
        counted = _score(chance * major, floor) if self._settings.major_only else score
        result = scored(span, counted)
        # With major errors alone counted, the threshold says nothing about minor ones.
        if result["score"] < self._threshold:
            is_major = self._settings.major_only or major >= 0.5
            result["level"], result["category"] = "major" if is_major else "minor", category
        elif self._settings.major_only and score < 0.5:
            result["level"], result["category"] = "minor", category
        else:
            result["level"], result["category"] = "harmless", HARMLESS[if_harmless.argmax()]
        return result


def ruling(span: Span, evidence: Evidence) -> str | None:
    """The category of a span that the facts alone show to be harmless, or to be an error."""
    if span.cosmetic:
        return "format"
    if evidence.certain:
        found = [difference.category for difference in evidence.differences]
        return "side" if "side" in found else next(iter(found), "nature")
    return evidence.settled


def _matched(spans: list[ScoredSpan], errors: list[Hashable]) -> list[Hashable]:
    """The impression often repeats an error in words that the facts cannot link to the findings'.

    So each error that is only in the impression is taken for one of its category that is only
    outside it.
    """
    flagged = [
        (s, error) for s, error in zip(spans, errors, strict=True) if s["level"] != "harmless"
    ]
    inside = {error: s["category"] for s, error in flagged if s["section"] == "impression"}
    outside = {error: s["category"] for s, error in flagged if s["section"] != "impression"}
    free = defaultdict(list)
    for error, category in outside.items():
        if error not in inside:
            free[category].append(error)
    same = {
        error: free[category].pop(0)
        for error, category in inside.items()
        if error not in outside and free[category]
    }
    return [same.get(error, error) for error in errors]


def _score(chance: float, floor: float) -> float:
    """One minus the chance of an error; below one half, heading for that kind of error's floor."""
    return 1 - chance if chance <= 0.5 else 0.5 - (2 * chance - 1) * (0.5 - floor)
