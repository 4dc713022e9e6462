"""The tables, from made-up scores and labels."""

import csv

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from sqator.cohan.reading import Reader
from sqator.cohan.settings import CohanSettings
from sqator.comparison.agreement import agreement_table, fleiss_kappa
from sqator.comparison.contest import Outcomes
from sqator.comparison.folds import compare_folds, make_folds
from sqator.comparison.methods_table import methods_table
from sqator.comparison.raters import read_ratings
from sqator.comparison.roc import Verdicts
from sqator.comparison.tables import markdown, write_csv
from sqator.errors import InputError
from sqator.records import Pair
from sqator.training.data import Split
from sqator.training.datasets import Dataset


def test_methods_table(tmp_path):
    bad = np.array([True, True, False, False, False])
    test = [Pair(i, "a", "b", not label) for i, label in enumerate(bad)]
    made_up = Verdicts(bad, np.array([0.1, 0.6, 0.4, 0.8, 0.9]), 0.5)
    outcomes = Outcomes({"chest": {"refused": "No | way.", "made up": made_up}})
    table = methods_table([Dataset("chest", Split([], []), test)], outcomes)
    write_csv(table, tmp_path)
    floor, refused, row = csv.DictReader((tmp_path / "methods.csv").read_text().splitlines())
    names = "accuracy", "macro_precision", "macro_recall", "macro_f1", "auc"
    assert [float(floor[name]) for name in names] == [0.6, 0.3, 0.5, 0.375, 0.5]
    expected = [3 / 5, *[(1 / 2 + 2 / 3) / 2] * 3, 5 / 6]
    assert [float(row[name]) for name in names] == pytest.approx(expected, abs=1e-4)
    assert float(row["accuracy_low"]) == pytest.approx(0.2307, abs=1e-4)  # Wilson, 3 of 5
    assert (refused["note"], refused["auc"]) == ("No | way.", "")
    assert "| chest | always qualified | 5 | 2 | 0.600 (0.23 to 0.88) |" in markdown(table)
    assert r"| No \| way. |" in markdown(table)


@pytest.fixture(scope="module")
def folds():
    return make_folds([Pair(i, "a", "b", i % 3 > 0, source=str(i // 4)) for i in range(200)], 0)


def test_a_source_stays_in_one_fold(folds):
    assert len(set(folds.fold)) == 10
    assert (folds.fold.reshape(50, 4) == folds.fold[::4, None]).all()


def test_no_pair_is_scored_by_an_svm_that_saw_it(folds):
    # A feature of its own for each pair lets an SVM learn any labels, and predict none.
    rows = [{str(j): float(i == j) for j in range(200)} for i in range(200)]
    assert folds.cells(folds.validate(rows, 1))["auc"].figure.value == 0.5


def test_fold_figures_equal_sklearns(folds):
    scores = np.random.default_rng(0).random(200) - 0.2 * folds.bad
    parts = [(folds.bad[folds.fold == k], scores[folds.fold == k]) for k in range(10)]
    expected = {
        "f1": [metrics.f1_score(bad, s < 0.5) for bad, s in parts],
        "fnr": [1 - metrics.recall_score(bad, s < 0.5) for bad, s in parts],
        "auc": [metrics.roc_auc_score(bad, -s) for bad, s in parts],
        "accuracy": [metrics.accuracy_score(bad, s < 0.5) for bad, s in parts],
    }
    for name, cell in folds.cells(Verdicts(folds.bad, scores, 0.5)).items():
        mean, half = np.mean(expected[name]), 2.2622 * np.std(expected[name], ddof=1) / 10**0.5
        assert cell.figure == pytest.approx((mean, mean - half, mean + half), abs=1e-4)


def test_a_star_needs_a_significant_gain_over_every_baseline():
    own = np.array([0.8, 0.82, 0.79, 0.85, 0.81])
    worse, close = np.array([0.7, 0.69, 0.72, 0.71, 0.7]), np.array([0.81, 0.8, 0.8, 0.82, 0.8])
    assert compare_folds(own, [worse], 1).starred
    assert not compare_folds(own, [worse], -1).starred  # as for a false negative rate
    assert compare_folds(own, [own], 1)[1:] == (1, False)
    against_both = compare_folds(own, [worse, close], 1)
    assert against_both.p == pytest.approx(stats.ttest_rel(own, close).pvalue, rel=0.01)
    assert not against_both.starred


def test_too_few_pairs_for_ten_folds():
    with pytest.raises(InputError, match="20 qualified and 5 unqualified"):
        make_folds([Pair(i, "a", str(i), i >= 5) for i in range(25)], 0)


def test_fleiss_kappa():
    # Agreement is (1 + 1 + 1/3 + 1/3) / 4, and half of the votes are 1.
    votes = np.array([[1, 1, 1], [0, 0, 0], [1, 1, 0], [1, 0, 0]], float)
    assert fleiss_kappa(votes) == pytest.approx((2 / 3 - 1 / 2) / (1 / 2))


def test_agreement_leaves_out_unsure_labels(tmp_path):
    same, other = "A cyst.,There is a cyst.", "A cyst.,A fracture."
    rows = [f"{same},1,1", f"{same},1,", f"{same},0,1", f"{other},0,0", f"{other},,", ",x,1,1"]
    (path := tmp_path / "rated.csv").write_text("\n".join(["junior,senior,A,B", *rows]))
    table = agreement_table(read_ratings(path, ["A", "B"]), Reader.open(CohanSettings()))
    cleared, flagged, everything = table.rows
    rates = [cleared[name].value for name in ("stage 1 with A", "stage 1 with B", "A with B")]
    assert (cleared["pairs"], rates) == (3, [0.6667, 1, 0.5])
    assert cleared["free_marginal_kappa"].value == pytest.approx(2 * 7 / 9 - 1, abs=1e-4)
    assert (flagged["pairs"], flagged["fleiss_kappa"].value) == (2, None)
    # Agreement is (1 + 1 + 1/3 + 1) / 4, and the mean share of ones (1 + 1 + 2/3 + 0) / 4.
    assert everything["fleiss_kappa"].value == pytest.approx((5 / 6 - 5 / 9) / (4 / 9))


@pytest.mark.parametrize(("rater", "message"), [("a", "line 2: a must be"), ("c", "no labels")])
def test_bad_rater_columns_are_refused(tmp_path, rater, message):
    (path := tmp_path / "rated.csv").write_text("junior,senior,a\nx,y,maybe\n")
    with pytest.raises(InputError, match=message):
        read_ratings(path, [rater])
