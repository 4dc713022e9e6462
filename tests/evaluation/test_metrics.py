import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from sqator import InputError
from sqator.evaluation.calibrate import threshold_for_recall
from sqator.evaluation.metrics import proportion, report_figures, span_figures
from sqator.records import Edit, Pair, Span
from sqator.scoring.method import scored


def figures_of(labels, scores):
    pairs = [Pair(None, "a", "b", bool(label)) for label in labels]
    return report_figures(pairs, [{"qualified": s >= 0.5, "qa_score": s} for s in scores])


@pytest.mark.parametrize("seed", range(3))
def test_report_figures_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels = rng.random(120) < 0.7
    scores = (0.3 * labels + 0.7 * rng.random(120)).round(1)  # with many ties
    passed = scores >= 0.5
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, passed, average="macro"
    )
    found, alarms = (~passed[~labels]).mean(), (~passed[labels]).mean()
    figures = figures_of(labels, scores)
    for name, expected in {
        "accuracy": metrics.accuracy_score(labels, passed),
        "macro_precision": precision,
        "macro_recall": recall,
        "macro_f1": f1,
        "auc": metrics.roc_auc_score(labels, scores),
        "false_negative_rate": 1 - found,
        "precision_at_14_percent": 14 * found / (14 * found + 86 * alarms),
    }.items():
        value, low, high = figures[name]
        assert value == pytest.approx(expected, abs=1e-4), name
        assert low < value < high


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 40), (25, 25)])
def test_proportions_have_wilsons_interval(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert proportion(count, total)[1:] == pytest.approx(tuple(expected), abs=1e-4)


def test_one_class_gives_no_auc_rather_than_nan():
    figures = figures_of([1, 1], [0.9, 0.2])
    assert figures["accuracy"].value == 0.5
    assert figures["auc"].value is figures["false_negative_rate"].value is None


def test_span_figures():
    def at(i):
        return (i, i + 1), (i, i + 1)

    edits = [(2, "side"), (1, "size"), (0, "wording"), (2, "site"), (1, "site")]
    shown = [(0.1, "side"), (0.2, "degree"), (0.3, "side"), (0.9, "typo"), (0.8, "typo")]
    pair = Pair(1, "abcde", "vwxyz", False, tuple(Edit(*at(i), *e) for i, e in enumerate(edits)))
    spans = [
        scored(Span(*at(i), "a", "b"), score) | {"category": category, "level": "major"}
        for i, (score, category) in enumerate(shown)
    ]
    found = {name: f.value for name, f in span_figures([pair], [{"spans": spans}], 0.5).items()}
    expected = {"precision": 2 / 3, "recall": 1 / 2, "f1": 4 / 7, "auc": 1 / 2}
    expected |= {"category_accuracy": 1 / 2, "level_accuracy": 1 / 2}
    assert found == pytest.approx(expected, abs=1e-4)


def test_the_threshold_is_the_lowest_gap_that_reaches_the_recall():
    bad = [0.1, 0.2, 0.2, 0.6, 1.0]
    scores = [*bad, 0.3, 0.8]
    assert threshold_for_recall(bad, scores, 0.4) == pytest.approx(0.25)
    assert threshold_for_recall(bad, scores, 0.8) == pytest.approx(0.7)
    with pytest.raises(InputError, match=r"at most 0\.8"):
        threshold_for_recall(bad, scores, 0.9)
