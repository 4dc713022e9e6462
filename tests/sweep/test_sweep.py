import json
from math import log

import pandas as pd
import pytest
import ray
from ray.tune.schedulers import ASHAScheduler

import sqator
from sqator.private_ray import ray_session
from sqator.sweep import run, trials
from sqator.sweep.plan import DEFAULT, QUICK, Plan, make_datasets
from sqator.training.config import load_config
from sqator.training.data import split
from sqator.training.run import make_job
from sqator.training.start import load_start


def test_the_default_covers_the_papers_ranges_and_goes_above_ln_2():
    settings = DEFAULT.settings
    assert {(gamma, 1) for gamma in (0, 0.1, 0.2)} <= set(settings)
    assert {(0.1, lambda_) for lambda_ in (0, 0.2, 0.6, 1)} <= set(settings)
    assert max(setting.gamma for setting in settings) > log(2)
    assert all(len(set(values)) > 1 for values in zip(*QUICK.settings, strict=True))


def test_datasets_keep_sources_apart_and_hide_only_training_labels():
    datasets = make_datasets(load_config(span_labelled_reports=5), QUICK, None)
    assert [dataset.name for dataset in datasets] == ["abdomen", "neurology", "chest", "full"]
    for _, (training, validation), test in datasets:
        sources = [{pair.source for pair in part} for part in (training, validation, test)]
        assert sum(map(len, sources)) == len(set().union(*sources))
        assert sum(bool(pair.edits) for pair in training) == 5
        assert all(pair.edits for pair in validation + test)


def test_an_interrupted_sweep_resumes_and_writes_what_train_takes(
    tmp_path, tiny_encoders, pairs, write_pairs, monkeypatch
):
    config = load_config(
        method="sqator",
        encoder=tiny_encoders["bert"],
        data=write_pairs(tmp_path / "pairs.jsonl", pairs),
        validation_share=0.2,
        span_labelled_reports=3,
        epochs=2,
    )
    plan, out = Plan((0.8,), (), 2, 0, 0), tmp_path / "sweep"

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "write_model", interrupt)
        run.sweep(config, plan, out)
    trained = {path: path.stat().st_mtime for path in out.glob("state/full/*/checkpoint/*")}
    assert len({path.parent for path in trained}) == 2

    def write_without_retraining(*arguments, write=run.write_model):
        assert {path: path.stat().st_mtime for path in trained} == trained
        write(*arguments)

    monkeypatch.setattr(run, "write_model", write_without_retraining)
    run.sweep(config, plan, out)

    table = pd.read_csv(out / "trials.csv")
    assert sorted(zip(table["gamma"], table["aggregator"], strict=True)) == [
        *((0.1, "average"), (0.1, "minimum"), (0.8, "average"), (0.8, "minimum"))
    ]
    best = json.loads((out / "best.json").read_text())["full"]
    assert best["validation_macro_f1"] == table["macro_f1"].max()
    chosen = load_config(str(out / best["config"]))
    assert (chosen.gamma, chosen.aggregator) == (best["gamma"], best["aggregator"])
    assert sqator.load(out / best["model"]).manifest.settings.aggregator == best["aggregator"]
    assert all((out / f"{n}.png").read_bytes().startswith(b"\x89PNG") for n in ("gamma", "lambda"))
    with pytest.raises(sqator.InputError, match="other data or settings"):
        run.sweep(config.model_copy(update={"epochs": 3}), plan, out)


def test_a_stopped_trial_frees_its_core(tmp_path, tiny_encoders, pairs, monkeypatch):
    config = load_config(method="sqator", encoder=tiny_encoders["bert"], epochs=50)
    job = make_job(load_start(config), split(pairs, 0.2))
    after_one_epoch = ASHAScheduler("epochs", "score", "max", max_t=1)
    monkeypatch.setattr(trials, "ASHAScheduler", lambda *_: after_one_epoch)
    with ray_session(num_cpus=1):
        (result,) = trials.run_trials(job, config, DEFAULT.settings[:1], tmp_path / "full")
        assert result.metrics["epochs"] == 1
        assert ray.get(ray.remote(num_cpus=1)(lambda: "ran").remote(), timeout=30) == "ran"
