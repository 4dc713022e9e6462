"""The feature groups of stage 2."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from rapidfuzz.distance import Indel

from sqator.cohan import overlap
from sqator.cohan.meteor import meteor
from sqator.cohan.readability import ari, smog
from sqator.cohan.reading import Reading, Sentence, concepts_of
from sqator.cohan.settings import Group, Sections
from sqator.cohan.syntax import Phrases

Features = dict[str, float]


def measure(reading: Reading, groups: Iterable[Group], sections: Sections) -> Features:
    """Each feature is named after its group, as in `rouge.2_recall`."""
    part = reading.within(sections)
    return {f"{g}.{name}": value for g in groups for name, value in _GROUPS[g](part).items()}


def group_of(feature: str) -> str:
    return feature.partition(".")[0]


def _surface(reading: Reading) -> Features:
    features: Features = {}
    junior, senior = map(_pieces, reading)
    for name in junior:
        features[f"{name}_changed"] = Indel.distance(junior[name], senior[name])
        features[f"{name}_count"] = abs(len(junior[name]) - len(senior[name]))
    return features


def _pieces(report: list[Sentence]) -> dict[str, Sequence[str]]:
    words = _words(report)
    sentences = [" ".join(sentence.words) for sentence in report]
    return {"characters": "".join(words), "words": words, "sentences": sentences}


def _concepts(reading: Reading) -> Features:
    junior, senior = map(concepts_of, reading)
    lost, gained = (
        Counter(concept for concept, _ in only.elements())
        for only in (junior - senior, senior - junior)
    )
    return {
        "removed": (lost - gained).total(),
        "added": (gained - lost).total(),
        "negation_changed": (lost & gained).total(),
    }


def _rouge(reading: Reading) -> Features:
    junior, senior = map(_words, reading)
    scores = {str(n): overlap.rouge_n(junior, senior, n) for n in range(1, 5)}
    scores |= {"l": overlap.rouge_l(junior, senior), "s": overlap.rouge_s(junior, senior)}
    return {f"{kind}_{k}": v for kind, score in scores.items() for k, v in score._asdict().items()}


def _bleu(reading: Reading) -> Features:
    return {"score": overlap.bleu(*map(_words, reading))}


def _wer(reading: Reading) -> Features:
    return {"rate": overlap.word_error_rate(*map(_words, reading))}


def _meteor(reading: Reading) -> Features:
    junior, senior = ([senses for s in report for senses in s.senses] for report in reading)
    return {"score": meteor(_words(reading.junior), _words(reading.senior), junior, senior)}


def _readability(reading: Reading) -> Features:
    """A linear model cannot work out the size of a difference, so it is given that too."""
    features: Features = {}
    junior, senior = map(_style, reading)
    for name in junior:
        features |= {f"{name}_junior": junior[name], f"{name}_senior": senior[name]}
        features[f"{name}_change"] = abs(junior[name] - senior[name])
    return features


def _style(report: list[Sentence]) -> Features:
    """Phrase counts are per sentence, and 0 without a parse."""
    terms = [term for sentence in report for term in sentence.terms]
    parsed = [sentence.phrases for sentence in report if sentence.phrases] or [Phrases()]
    return {"ari": ari(terms, len(report)), "smog": smog(terms, len(report))} | {
        f"{kind}_phrases": sum(counts) / len(parsed)
        for kind, counts in zip(Phrases._fields, zip(*parsed, strict=True), strict=True)
    }


def _words(report: list[Sentence]) -> list[str]:
    return [word for sentence in report for word in sentence.words]


_GROUPS: dict[Group, Callable[[Reading], Features]] = {
    "surface": _surface,
    "concepts": _concepts,
    "rouge": _rouge,
    "bleu": _bleu,
    "wer": _wer,
    "meteor": _meteor,
    "readability": _readability,
}
