"""The SQator paper's baselines."""

import os

import numpy as np
import pytest
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors.numpy import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

import sqator
from sqator.models.heads import CosineHead, FusionHead
from sqator.models.network import collate
from sqator.private_ray import ray_session
from sqator.records import Pair
from sqator.scoring.whole import INSTRUCTIONS
from sqator.training.config import load_config
from sqator.training.data import Split
from sqator.training.examples import make_examples
from sqator.training.run import train
from sqator.training.start import check_readable, load_start

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
T5 = "google-t5/t5-small"
PAIRS = [
    Pair(1, "Left effusion.", "Right effusion.", False),
    Pair(2, "No mass.", "There is no mass.", True),
    Pair(3, "左肺结节。", "右肺结节。", False),
    Pair(4, "未见结节。", "无结节。", True),
]


def needs(name):
    """`make models` downloads it; tests never do."""
    missing = not try_to_load_from_cache(name, "model.safetensors") and not os.environ.get("CI")
    return pytest.mark.skipif(missing, reason=f"needs {name}")


@pytest.fixture(scope="module")
def cluster():
    with ray_session():
        yield


def test_cosine_and_abs_see_only_the_difference_and_concat_sees_the_order():
    torch.manual_seed(0)
    pooled = torch.tensor([[[3.0, 4.0], [4.0, 3.0]]])
    assert CosineHead()(pooled, None).item() == pytest.approx(20 * (24 / 25 - 0.95), abs=1e-4)
    absolute, joined = FusionHead(2, False, 0), FusionHead(2, True, 0)
    assert absolute(pooled, None) == absolute(pooled.flip(1) + 5, None)
    assert joined(pooled, None) != joined(pooled.flip(1), None)


def test_a_pair_baseline_learns_its_pairs(cluster, tiny_encoders, tmp_path):
    config = load_config(
        method="concat",
        encoder=tiny_encoders["t5"],
        epochs=1,
        batch_size=4,
        head_learning_rate=1e-2,
        out=tmp_path / "model",
    )
    scorer = sqator.load(train(config, Split(PAIRS * 40, [])))
    results = list(scorer.stream(PAIRS))
    assert [result["qualified"] for result in results] == [pair.qualified for pair in PAIRS]
    assert [(s["senior_text"], s["level"]) for s in results[0]["spans"]] == [("Right", None)]
    assert scorer.score("Left effusion.", "Left effusion.")["qa_score"] == 1


@needs(T5)
def test_an_encoder_that_cannot_read_chinese_is_refused():
    start = load_start(load_config(method="abs", encoder=T5, layers=1))
    check_readable(start, PAIRS[:2])
    with pytest.raises(sqator.InputError, match="t5-small cannot read Chinese"):
        check_readable(start, PAIRS)


@needs(SMOL)
def test_the_lora_logit_is_the_language_models_odds_of_yes_against_no():
    start = load_start(load_config(method="lora", encoder=SMOL, layers=3))
    with torch.no_grad():
        inputs = [example.inputs for example in make_examples(start.make_method(), PAIRS)]
        found = start.network.float().eval()(*collate(inputs, 1)).flatten()
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    model = AutoModelForCausalLM.from_pretrained(SMOL, num_hidden_layers=3, dtype=torch.float32)
    for i, name in (1, "en"), (2, "zh"):
        words = INSTRUCTIONS[name]
        question = words["question"].format(junior=PAIRS[i].junior, senior=PAIRS[i].senior)
        chat = [{"role": "user", "content": question}]
        prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        yes, no = tokenizer.encode(words["yes"]), tokenizer.encode(words["no"])
        assert yes[0] != no[0]
        logits = model(torch.tensor([prompt])).logits[0, -1]
        assert found[i].item() == pytest.approx((logits[yes[0]] - logits[no[0]]).item(), abs=1e-2)


@needs(SMOL)
def test_adapters_saved_under_zero_2_and_3_reload_to_the_same_scores(cluster, tmp_path):
    found = {}
    for stage in 2, 3:
        config = load_config(
            method="lora",
            encoder=SMOL,
            layers=2,
            max_tokens=256,
            workers=2,
            zero_stage=stage,
            epochs=1,
            batch_size=2,
            accumulation=2,
            encoder_learning_rate=1e-3,
            precision="float32",
            saved_precision="float32",
            out=tmp_path / str(stage),
        )
        scorer = sqator.load(train(config, Split(PAIRS * 3, PAIRS)))
        scores = np.array([result["qa_score"] for result in scorer.stream(PAIRS)])
        (during_training,) = scorer.manifest.provenance["validation_errors"]
        assert np.mean((scores - [0, 1, 0, 1]) ** 2) == pytest.approx(during_training, abs=1e-4)
        adapters = load_file(config.out / "weights.safetensors")
        assert len(adapters) == 8
        assert all(np.abs(weight).max() > 0 for weight in adapters.values())
        found[stage] = scores
    np.testing.assert_allclose(found[2], found[3], atol=1e-3)
    assert "this model reads 256" in scorer.score("No mass. " * 200, "A mass.")["reason"]


def test_llama_settings_and_the_need_for_a_model():
    config = load_config("paper-llama")
    assert (config.lora_rank, config.encoder_learning_rate, config.accumulation) == (8, 1e-4, 8)
    with pytest.raises(sqator.InputError, match="lora needs a chat model"):
        load_start(load_config(method="lora"))
