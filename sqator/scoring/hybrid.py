"""The `hybrid` method: a comparison of clinical facts, and an encoder that reads each span."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sqator.errors import InputError
from sqator.facts.evidence import FEATURES, Evidence, gather
from sqator.facts.terms import Lexicon
from sqator.records import HARMLESS, ScoredSpan, Span
from sqator.scoring.aggregate import aggregate
from sqator.scoring.excerpts import excerpts
from sqator.scoring.folder import Settings
from sqator.scoring.method import Floats, Inputs, Prepared, Verdict, scored
from sqator.scoring.reasons import reason
from sqator.scoring.standard import IS_ERROR, KINDS, chances, counted, known
from sqator.scoring.windows import Windower
from sqator.text.spans import find_spans
from sqator.text.units import language

_ERROR = "error"

# The score of an error that is beyond doubt, by (major, outright miss).
_FLOOR = {(False, False): 0.30, (False, True): 0.25, (True, False): 0.08, (True, True): 0.02}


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
        self._counted = counted([*settings.disputed, *["minor"] * settings.major_only])
        self._columns = [FEATURES.index(name) for name in settings.features]

    def prepare(self, junior: str, senior: str) -> _Prepared:
        spans = find_spans(junior, senior)
        evidence = gather(self._lexicon, junior, senior, spans)
        rulings = [_ruling(span, found) for span, found in zip(spans, evidence, strict=True)]
        if not self._columns:  # trained with `facts: false`; they then only word the reasons
            evidence = [replace(found, novel=([], [])) for found in evidence]
            rulings = ["format" if span.cosmetic else None for span in spans]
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

    def chances(self, prepared: _Prepared, logits: Floats) -> NDArray[np.float64]:
        """For each span, the chance of each kind of edit. A cosmetic span is of no kind."""
        rows = iter(logits)
        found = np.zeros((len(prepared.spans), len(KINDS)))
        for i, ruled in enumerate(prepared.rulings):
            if ruled not in HARMLESS:
                found[i] = chances(next(rows), certain=ruled is not None)
            elif not prepared.spans[i].cosmetic:
                found[i] = known(ruled)
        return found

    def judge(self, prepared: _Prepared, logits: Floats) -> Verdict:
        spans = []
        errors: list[Hashable] = []
        kinds = self.chances(prepared, logits)
        for span, evidence, chance in zip(prepared.spans, prepared.evidence, kinds, strict=True):
            result = self._assess(span, chance)
            category = str(result["category"])
            before, after = span.junior_text, span.senior_text
            if named := next((d for d in evidence.differences if d.category == category), None):
                before, after = named.before, named.after
            if result["level"] != "harmless" and evidence.differences:
                result["finding"] = (named or evidence.differences[0]).finding or None
            result["section"] = evidence.section
            result["reason"] = reason(prepared.language, category, before, after)
            spans.append(result)
            errors.append(evidence.differences[0].key if evidence.differences else (before, after))
        scores = [span["score"] for span in spans]
        return Verdict(aggregate(self._settings.aggregator, scores, _matched(spans, errors)), spans)

    def _assess(self, span: Span, chance: NDArray[np.float64]) -> ScoredSpan:
        against = chance * self._counted
        level, category = KINDS[against.argmax()]
        floor = _FLOOR[level == "major", category == "missed"]
        result = scored(span, _score(float(against.sum()), floor))
        if result["score"] < self._threshold:
            level = "major" if level == "major" else "minor"  # a site may count a typo
        elif span.cosmetic:
            level, category = "harmless", "format"
        else:  # an error that this site lets pass is still named as one
            named = chance * (IS_ERROR if chance @ IS_ERROR > 0.5 else ~IS_ERROR)
            level, category = KINDS[named.argmax()]
        result["level"], result["category"] = level, category
        return result


def _ruling(span: Span, evidence: Evidence) -> str | None:
    """What the facts alone show: a harmless category, an error, or nothing."""
    if span.cosmetic:
        return "format"
    return _ERROR if evidence.certain else evidence.settled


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
