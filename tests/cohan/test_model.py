import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from sqator.cohan.fit import fit, fit_svm
from sqator.cohan.model import CohanModel
from sqator.cohan.settings import CohanSettings
from sqator.errors import InputError
from sqator.records import Pair
from sqator.text.units import language

CLEARED = Pair(None, "No pneumothorax is seen.", "There is no pneumothorax.", qualified=False)


@pytest.fixture(scope="module")
def model(pairs):
    return fit(pairs[:140], CohanSettings())


def test_it_ranks_unseen_pairs_better_than_chance(model, pairs):
    assert roc_auc_score([pair.qualified for pair in pairs[140:]], model.scores(pairs[140:])) > 0.6


def test_cleared_pairs_score_one_and_are_not_fitted(model, pairs):
    assert model.scores([CLEARED]) == [1.0]
    assert fit([*pairs[:140], *[CLEARED] * 50], CohanSettings()).svm == model.svm


def test_the_stored_numbers_give_the_svms_margin():
    values = np.random.default_rng(0).normal([5, -40, 0], [1, 30, 0], (80, 3))
    qualified = values[:, 0] + values[:, 1] / 30 > 4.5
    rows = [dict(zip("abc", row, strict=True)) for row in values]
    svm = fit_svm(rows, qualified.tolist(), 0.01)
    library = make_pipeline(StandardScaler(), LinearSVC(C=0.01, class_weight="balanced"))
    margins = library.fit(values, qualified).decision_function(values)
    assert [svm.score(row) for row in rows] == pytest.approx(1 / (1 + np.exp(-2 * margins)))


def test_scores_do_not_depend_on_batch_or_thread(model, pairs, tmp_path):
    model.save(tmp_path)
    loaded = CohanModel.load(tmp_path)
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda pair: loaded.scores([pair])[0], pairs[170:]))
    assert alone == model.scores(pairs[170:])


def test_scoring_needs_only_the_base_install(model, tmp_path):
    model.save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["svm.json"]
    script = """
import sys, pathlib
sys.modules.update(dict.fromkeys("sklearn scipy torch ray spacy nltk".split()))
from sqator.cohan.model import CohanModel, Pair
print(CohanModel.load(pathlib.Path(sys.argv[1])).scores([Pair(1, "A cyst.", "A mass.")]))
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path])
    assert json.loads(printed) == model.scores([Pair(1, "A cyst.", "A mass.")])


def test_radlex_travels_with_the_model(pairs, radlex, tmp_path):
    model = fit(pairs[:60], CohanSettings(radlex=radlex))
    model.save(folder := tmp_path / "model")
    radlex.unlink()
    assert sorted(path.name for path in folder.iterdir()) == ["ontology.json", "svm.json"]
    assert str(tmp_path) not in (folder / "svm.json").read_text()
    assert CohanModel.load(folder).scores(pairs[60:80]) == model.scores(pairs[60:80])


def test_spacy_and_wordnet_can_move(pairs, spacy_pipeline, wordnet_folder, tmp_path, monkeypatch):
    (link := tmp_path / "wordnet").symlink_to(wordnet_folder)
    pairs = [pair for pair in pairs if language(pair.senior) == "en"]
    model = fit(pairs[:16], CohanSettings(spacy=spacy_pipeline, wordnet=link))
    assert model.svm.weights["readability.noun_phrases_junior"]
    model.save(tmp_path / "model")
    link.unlink()
    monkeypatch.setenv("SQATOR_WORDNET", str(wordnet_folder))
    assert CohanModel.load(tmp_path / "model").scores(pairs[:4]) == model.scores(pairs[:4])


@pytest.mark.parametrize(("old", "new"), [("bias", "bios"), ("bleu.score", "bleu.other")])
def test_a_damaged_model_is_refused(model, tmp_path, old, new):
    model.save(tmp_path)
    (tmp_path / "svm.json").write_text((tmp_path / "svm.json").read_text().replace(old, new))
    with pytest.raises(InputError, match="train"):
        CohanModel.load(tmp_path)


@pytest.mark.parametrize("label", [True, None])
def test_fitting_needs_both_labels(pairs, label):
    with pytest.raises(InputError, match="qualified"):
        fit([CLEARED, *(replace(pair, qualified=label) for pair in pairs[:5])], CohanSettings())
