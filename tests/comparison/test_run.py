"""Whole comparisons. Cohan's pipeline is really trained; networks and Ray are stood in for."""

import csv
import json
import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from sqator.cohan.fit import fit
from sqator.comparison import systems
from sqator.comparison.run import Plan, compare
from sqator.errors import InputError
from sqator.material.pairs import make_pairs
from sqator.scoring.folder import Settings, seal
from sqator.training.config import load_config
from sqator.training.data import split
from sqator.training.datasets import default_test_share, load_full, select


@pytest.fixture
def plan(pairs, tmp_path):
    with (tmp_path / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(p.junior, p.senior, int(p.qualified), p.site, p.source) for p in pairs[:120]]
        csv.writer(file).writerows([("junior", "senior", "qualified", "site", "source_id"), *rows])
    return Plan(tmp_path / "pairs.csv", datasets=["full"], out=tmp_path / "out")


def table(plan, name):
    return list(csv.DictReader((plan.out / f"{name}.csv").read_text("utf-8").splitlines()))


class MadeUpScorer:
    """Right about every pair, but on a scale that depends on the aggregator."""

    threshold = 0.5

    def __init__(self, folder, aggregator):
        self.low = 0.8 if aggregator == "average" else 0.1

    def stream(self, pairs):
        return ({"qa_score": self.low + 0.1 * p.qualified, "spans": [None]} for p in pairs)


@pytest.fixture
def log(monkeypatch):
    """What the stand-ins were asked to do."""
    log = []

    def train(config, parts):
        if config.encoder == "english-only":
            raise InputError("The encoder cannot read Chinese.")
        log.append(config.method)
        config.out.mkdir(parents=True)
        (config.out / "terms.txt").touch()
        provenance = {"encoder": config.encoder, "config": {"layers": 2}}
        provenance["training_pairs"] = len(parts.training)
        seal(config.out, Settings(method=config.method), 0.5, provenance)
        return config.out

    @contextmanager
    def ray_session():
        yield
        log.append("ray ends")

    monkeypatch.setitem(sys.modules, "sqator.training.run", SimpleNamespace(train=train))
    monkeypatch.setattr(systems, "ray_session", ray_session)
    monkeypatch.setattr(systems, "Scorer", MadeUpScorer)
    return log


def test_cohan_from_a_file_to_the_page(plan, pairs):
    plan = replace(plan, methods=["cohan"], datasets=["full", "knee"])
    page = compare(plan).read_text("utf-8")
    config = load_config(data=plan.data)
    full = load_full(config, 0.2)
    scores = fit(full.split.training, config.cohan).scores(full.test)
    right = sum((s >= 0.5) == p.qualified for s, p in zip(scores, full.test, strict=True))
    assert float(table(plan, "methods")[1]["accuracy"]) == round(right / len(scores), 4)
    assert len(table(plan, "cohan-features")) == 1 + 13
    assert [row["sections"] for row in table(plan, "cohan-sections")][1:] == [
        *("findings", "impression", "both")
    ]
    assert int(table(plan, "cohan-agreement")[2]["pairs"]) == 120 - len(full.test)
    assert "do not reproduce" in page and "`site`: knee" in page
    for name in ("roc-full", "roc-cohan-baselines", "roc-cohan-features"):
        assert (plan.out / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    written = b"".join(path.read_bytes() for path in plan.out.rglob("*.*"))
    assert not any(pair.senior[-20:].encode() in written for pair in pairs[:120])


def test_one_training_serves_both_aggregators_and_a_refusal_is_a_row(plan, log):
    plan = replace(plan, methods=["cosine:english-only", "sqator:bert", "abs:bert"])
    compare(plan)
    assert log[:3] == ["sqator", "abs", "ray ends"]
    _, refused, average, minimum, _ = table(plan, "methods")
    assert refused["note"] == "Not trained: The encoder cannot read Chinese."
    assert (average["system"], average["accuracy"]) == ("sqator:bert (average)", "1.0")
    assert (minimum["system"], minimum["accuracy"]) == ("sqator:bert (minimum)", "1.0")
    assert [row["encoder"] for row in table(plan, "models")] == ["bert", "bert"]


def test_a_rerun_trains_only_what_changed(plan, log, tmp_path, monkeypatch):
    monkeypatch.setattr("sqator.comparison.page.draw", lambda plot, folder: None)
    plan = replace(plan, methods=["abs:bert"])
    compare(plan)
    with monkeypatch.context() as patch:
        patch.setattr(systems, "Scorer", None)  # nor is the test scored again
        compare(plan)
    assert log.count("abs") == 1
    (tmp_path / "longer.yaml").write_text("epochs: 9")
    compare(replace(plan, config=str(tmp_path / "longer.yaml")))
    compare(replace(plan, test_share=0.4))
    assert log.count("abs") == 3


@pytest.mark.parametrize(("once", "trainings"), [(True, 1), (False, 2)])
def test_training_once_or_for_each_dataset(plan, log, once, trainings):
    plan = replace(plan, methods=["abs:bert"], datasets=["chest", "full"], train_once=once)
    compare(plan)
    test = load_full(load_config(data=plan.data), 0.2).test
    counts = [int(row["pairs"]) for row in table(plan, "methods")[1::2]]
    assert counts == [sum(pair.site == "chest" for pair in test), len(test)]
    assert log.count("abs") == trainings


def test_raters_alone_give_the_agreement_table(plan):
    record = {"junior": "A cyst.", "senior": "A fracture.", "A": 0, "B": None}
    data = plan.data.with_suffix(".jsonl")
    data.write_text(f"{json.dumps(record)}\n{json.dumps(record | {'B': True})}\n")
    compare(replace(plan, data=data, raters=["A", "B"]))
    assert table(plan, "cohan-agreement")[2]["A with B"] == "0.0"
    assert not (plan.out / "methods.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["abs", "svm"]}, "method"),
        ({"datasets": ["knee"]}, "No test pair"),
        ({"test_share": 1.0}, "--test-share"),
        ({"data": None, "raters": ["a"]}, "--data"),
    ],
)
def test_bad_options_are_refused_before_training(plan, log, options, message):
    with pytest.raises(InputError, match=message):
        compare(replace(plan, **options))
    assert not log


def test_the_built_in_test_pairs_are_new_to_every_model():
    config = load_config(material_pairs=300)
    full = load_full(config, default_test_share(config))
    training, validation, test = ({p.source for p in part} for part in (*full.split, full.test))
    starters = split(make_pairs(1000), load_config("starter").validation_share).training
    assert not training & validation and not test & (training | validation)
    assert not test & {pair.source for pair in starters}
    assert len(full.test) > 200
    assert {pair.site for pair in select(full, "Neurology").test} == {"neuro"}
