"""Scoring against the published recipe: BERT-base on whole mixed reports, in batches of 8."""

import json
import subprocess
import sys

import pytest

import sqator
import sqator.scoring.runtime  # turns ONNX Runtime's telemetry off before it is imported
import sqator.training  # and the hub client's
from sqator.text.alignment import align
from sqator.text.mixed import mix
from sqator.text.spans import to_span

BATCH = 8
INPUTS = ("input_ids", "attention_mask")


@pytest.fixture(scope="module")
def recipe(request, pairs):
    """Its tokenizer, encoder and texts. Alignment, pooling and the classifier are not charged."""
    from transformers import AutoModel, AutoTokenizer

    name = request.config.getoption("--recipe-encoder")
    texts = []
    for pair in pairs:
        spans = [to_span(pair.junior, pair.senior, c) for c in align(pair.junior, pair.senior)]
        texts.append("".join(segment.text for segment in mix(pair.junior, spans)))
    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval(), texts


def batches(tokenizer, texts, kind):
    for at in range(0, len(texts), BATCH):
        batch = tokenizer(
            texts[at : at + BATCH], padding=True, truncation=True, return_tensors=kind
        )
        yield {name: batch[name] for name in INPUTS}


def test_recipe(measure, recipe):
    import torch

    tokenizer, model, texts = recipe

    @torch.inference_mode()
    def run():
        return sum(len(model(**batch)[0]) for batch in batches(tokenizer, texts, "pt"))

    assert measure(run) == len(texts)


def test_recipe_onnx_int8(measure, recipe, tmp_path):
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic

    tokenizer, model, texts = recipe
    sample = next(batches(tokenizer, texts, "pt"))
    axes = {name: {0: "rows", 1: "width"} for name in INPUTS}
    graph = torch.onnx.export(model, kwargs=sample, dynamic_shapes=axes).model_proto
    del graph.graph.value_info[:]  # the quantiser infers shapes again, and trips over these
    quantize_dynamic(graph, tmp_path / "int8.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "int8.onnx")

    def run():
        ordered = sorted(texts, key=len)
        return sum(len(session.run(None, batch)[0]) for batch in batches(tokenizer, ordered, "np"))

    assert measure(run) == len(texts)


def test_python(measure, pairs):
    """The first batch of a newly loaded scorer."""
    texts = [(pair.junior, pair.senior) for pair in pairs]
    results = measure(lambda scorer: scorer.score_many(texts), sqator.load, rounds=5)
    assert len(results) == len(pairs)


def test_python_one_at_a_time(measure, pairs):
    results = measure(lambda s: [s.score(p.junior, p.senior) for p in pairs], sqator.load, rounds=3)
    assert len(results) == len(pairs)


def test_command_line(measure, pairs, tmp_path):
    """With the start of Python and the loading of the model."""
    source, out = tmp_path / "pairs.jsonl", tmp_path / "results.jsonl"
    source.write_text(
        "\n".join(json.dumps({"junior": p.junior, "senior": p.senior}) for p in pairs)
    )
    command = [sys.executable, "-m", "sqator", "score", source, "--out", out]
    measure(lambda: subprocess.run(command, check=True, capture_output=True), rounds=3)
    assert len(out.read_bytes().splitlines()) == len(pairs)
