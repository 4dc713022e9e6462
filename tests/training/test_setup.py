"""What happens before and after the loop."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

from sqator import InputError
from sqator.models.network import collate
from sqator.records import Pair
from sqator.scoring.folder import STARTER, TOKENIZER
from sqator.scoring.runtime import Runtime
from sqator.training.config import load_config
from sqator.training.data import load_split
from sqator.training.examples import make_examples
from sqator.training.export import export
from sqator.training.launch import scale
from sqator.training.start import load_start
from sqator.training.vocabulary import prune


@pytest.mark.parametrize(
    ("method", "encoder"),
    [("hybrid", None), ("hybrid", "t5"), ("sqator", "bert"), ("cosine", "t5"), ("abs", "bert")],
)
def test_onnx_runtime_agrees_with_torch(method, encoder, tiny_encoders, pairs, tmp_path):
    config = load_config(method=method, encoder=tiny_encoders.get(encoder), max_tokens=48)
    start = load_start(config)
    inputs = [example.inputs for example in make_examples(start.make_method(), pairs[:30])]
    assert max(len(item.windows) for item in inputs) > 1
    with torch.no_grad():
        expected = start.network.eval()(*collate(inputs, start.network.head.slots)).mean(1)
    export(start, tmp_path / "model", "float32")
    found = np.concatenate(Runtime(tmp_path / "model").logits(inputs))
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_the_papers_settings_are_packaged():
    for name, encoder in ("bert", "hfl/chinese-bert-wwm-ext"), ("t5", "Langboat/mengzi-t5-base"):
        config = load_config(f"paper-{name}")
        assert (config.method, config.encoder) == ("sqator", encoder)
        assert (config.encoder_learning_rate, config.head_learning_rate) == (1e-6, 1e-3)
        assert (config.batch_size, config.epochs, config.threshold) == (8, 100, "otsu")


def test_options_override_the_file(tmp_path):
    (tmp_path / "c.yaml").write_text("epochs: 7\nlambda: 0.4\nhead_learning_rate: 1e-3\n")
    config = load_config(str(tmp_path / "c.yaml"), epochs=2, workers=None)
    assert (config.epochs, config.lambda_, config.head_learning_rate) == (2, 0.4, 1e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epoch: 3", "epoch: no such setting"),
        ("zero_stage: 1", "zero_stage"),
        ("epochs: [", "not valid YAML"),
        ("- epochs", "key: value"),
    ],
)
def test_bad_settings_are_refused(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_config(str(tmp_path / "c.yaml"))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "is empty"),
        ([Pair(1, "a", "b", True), Pair(2, "a", "c", True)], "only one class"),
        ([Pair(1, "a", "a", True), Pair(2, "a", "c", False)], "only one class"),
        ([Pair(1, "a", "a", True), Pair(2, "b", "b", False)], "no pair whose two reports differ"),
    ],
)
def test_data_that_cannot_teach_is_refused(tmp_path, write_pairs, rows, message):
    with pytest.raises(InputError, match=message):
        load_split(load_config(data=write_pairs(tmp_path / "pairs.jsonl", rows)))


def test_a_missing_encoder_is_named():
    with pytest.raises(InputError, match="no-such/encoder cannot be loaded"):
        load_start(load_config(encoder="no-such/encoder"))


def test_gpus_are_used_when_there_are_any():
    on_gpus, on_cpus = scale(None, {"CPU": 8, "GPU": 4}, True), scale(None, {"CPU": 8}, True)
    assert (on_gpus.num_workers, on_gpus.use_gpu) == (4, True)
    assert (on_cpus.num_workers, on_cpus.resources_per_worker) == (1, {"CPU": 8})
    with pytest.raises(InputError, match="Lower --workers"):
        scale(3, {"CPU": 2}, True)


def test_a_pruned_vocabulary_spells_the_material_as_before():
    whole = Tokenizer.from_file(str(STARTER / TOKENIZER))
    pruned, kept = prune(whole, whole.get_vocab_size() - 1000)
    assert pruned.get_vocab_size() == len(kept) == whole.get_vocab_size() - 1000
    text = "small left pleural effusion 右肺上叶"
    assert [kept[token] for token in pruned.encode(text).ids] == whole.encode(text).ids
