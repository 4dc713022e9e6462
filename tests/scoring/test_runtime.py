import numpy as np
import pytest
import torch

from sqator.models.on_gpu import TorchEncoder
from sqator.scoring.folder import STARTER
from sqator.scoring.runtime import Runtime
from sqator.scoring.standard import IS_HARMLESS
from sqator.training.config import load_config
from sqator.training.export import export
from sqator.training.start import load_start


@pytest.fixture(scope="module")
def starter():
    return load_start(load_config())


@pytest.fixture(scope="module")
def inputs(starter, pairs):
    method = starter.make_method()
    return [method.prepare(pair.junior, pair.senior).inputs for pair in pairs[:12]]


def joined(runtime, inputs):
    return np.concatenate([rows for rows in runtime.logits(inputs) if len(rows)])


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_encoder_on_torch_agrees_with_the_one_in_8_bits(inputs, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    encoder = TorchEncoder(STARTER, device)
    encoder.batch_tokens = 256
    on_torch = Runtime(STARTER, encoder)
    together = joined(on_torch, inputs)
    assert 0 < np.abs(together - joined(Runtime(STARTER), inputs)).mean() < 0.1
    alone = [joined(on_torch, [item]) for item in inputs if len(item.features)]
    assert np.array_equal(together, np.concatenate(alone))


def test_the_starter_is_what_an_export_writes(starter, inputs, tmp_path):
    export(starter, tmp_path / "model", "float16")
    exported = joined(Runtime(tmp_path / "model"), inputs)
    assert np.abs(exported - joined(Runtime(STARTER), inputs)).max() < 1e-4


def test_the_shortcut_changes_only_spans_that_the_facts_pass(inputs):
    full, short = (joined(Runtime(STARTER, shortcut=odds), inputs) for odds in (None, 1.0))
    by_facts = np.concatenate([r for r in Runtime(STARTER).logits(inputs, slice(1, 2)) if len(r)])
    passed = by_facts[:, IS_HARMLESS] > 1
    assert 0 < passed.sum() < len(passed)
    assert np.array_equal(short[passed], by_facts[passed])
    assert np.abs(short - full)[~passed].mean() < 0.02  # shorter rows round differently
