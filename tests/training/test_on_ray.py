"""Real runs on Ray Train and DeepSpeed, with tiny encoders."""

import json
import threading

import numpy as np
import psutil
import pytest
from safetensors.numpy import load_file

import sqator
from sqator.private_ray import ray_session
from sqator.training.config import load_config
from sqator.training.data import load_split
from sqator.training.run import train
from sqator.training.threshold import otsu


@pytest.fixture(scope="module")
def configure(tmp_path_factory, tiny_encoders, pairs, write_pairs):
    # 33 reports leave a last batch of one, in which a second worker has nothing to do.
    data = write_pairs(tmp_path_factory.mktemp("data") / "pairs.jsonl", pairs[:33])

    def make(**changes):
        folder = tmp_path_factory.mktemp("run")
        options = {
            "method": "sqator",
            "encoder": tiny_encoders["bert"],
            "data": data,
            "span_labelled_reports": 5,
            "validation_share": 0,
            "epochs": 4,
            "batch_size": 8,
            "dropout": 0,
            "gamma": 0.75,
            "encoder_learning_rate": 1e-3,
            "head_learning_rate": 1e-2,
            "freeze_embeddings": False,
            "precision": "float32",
            "saved_precision": "float32",
            "storage": str(folder / "storage"),
            "out": folder / "model",
        }
        return load_config(**options | changes)

    with ray_session():
        yield make


@pytest.fixture(scope="module")
def reference(configure):
    config = configure()
    train(config)
    return config


def assert_same_weights(folder, expected):
    found, wanted = (load_file(path / "weights.safetensors") for path in (folder, expected))
    assert found.keys() == wanted.keys()
    for name in wanted:
        if not name.endswith("key.bias"):  # has no effect, so its gradient is rounding error
            np.testing.assert_allclose(found[name], wanted[name], atol=2e-4, err_msg=name)


def pseudo_labels(config):
    return np.load(max(config.out.parent.glob("storage/*/checkpoint_*/pseudo-labels.npy")))


def test_training_moves_weights_and_labels_and_fits_otsu(reference):
    name = "encoder.layer.0.intermediate.dense.weight"
    before = load_file(f"{reference.encoder}/model.safetensors")[name]
    after = load_file(reference.out / "weights.safetensors")[f"encoder.transformer.{name}"]
    assert np.abs(after - before).max() > 3e-3
    labels = pseudo_labels(reference)
    assert ((labels > 0) & (labels < 1)).any()
    scorer = sqator.load(reference.out)
    results = list(scorer.stream(load_split(reference).training))
    assert scorer.threshold == otsu([result["qa_score"] for result in results])
    assert {span["level"] for result in results for span in result["spans"]} == {None}


def test_two_workers_under_zero_3_reach_the_weights_of_one(configure, reference):
    config = configure(workers=2, zero_stage=3, batch_size=4, accumulation=2)
    assert_same_weights(train(config), reference.out)


def test_a_run_whose_worker_is_killed_resumes_with_its_pseudo_labels(configure, reference, capsys):
    config = configure(workers=2, zero_stage=2)
    done = threading.Event()

    def kill_after_the_first_checkpoint():
        while not done.wait(0.02):
            snapshots = config.out.parent.glob("storage/*/checkpoint_manager_snapshot.json")
            if any("checkpoint_2" in path.read_text() for path in snapshots):
                own = psutil.Process().children(recursive=True)
                next(p for p in own if p.name().startswith("ray::RayTrainW")).kill()
                return

    threading.Thread(target=kill_after_the_first_checkpoint).start()
    try:
        train(config)
    finally:
        done.set()
    assert "resuming after epoch" in capsys.readouterr().out
    np.testing.assert_allclose(pseudo_labels(config), pseudo_labels(reference), atol=1e-3)
    assert_same_weights(config.out, reference.out)


def test_t5_stops_early_and_keeps_its_best_epoch(configure, tiny_encoders, tmp_path):
    # The validation pair is a training pair with the opposite label, so its error only grows.
    edit = {"junior": "左肺结节。", "senior": "右肺结节。"}
    rows = [edit | {"qualified": 0, "source_id": "a"}] * 16
    rows += [{"junior": "肝大", "senior": "肝大。", "qualified": 1, "source_id": "a"}]
    rows += [edit | {"qualified": 1, "source_id": "c"}]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    config = configure(
        encoder=tiny_encoders["t5"],
        data=tmp_path / "pairs.jsonl",
        validation_share=0.1,
        epochs=9,
        patience=2,
        gamma=0,
    )
    scorer = sqator.load(train(config))
    provenance = scorer.manifest.provenance
    assert (provenance["epochs"], provenance["best_epoch"]) == (3, 1)
    first_error = provenance["validation_errors"][0]
    assert (1 - scorer.score(**edit)["qa_score"]) ** 2 == pytest.approx(first_error, abs=1e-4)
