"""The published recipe, our baseline: BERT-base on whole mixed reports, in padded batches of 8.

Only its tokenizer and encoder are charged, when it is given texts that are already mixed.
"""

import tempfile
from pathlib import Path

import sqator.scoring.runtime  # turns ONNX Runtime's telemetry off before it is imported
import sqator.training  # noqa: F401  (and the hub client's)
from sqator.text.alignment import align
from sqator.text.mixed import mix
from sqator.text.spans import to_span

ENCODER = "google-bert/bert-base-chinese"
BATCH = 8
INPUTS = ("input_ids", "attention_mask")


def mixed_report(pair):
    spans = [to_span(pair.junior, pair.senior, c) for c in align(pair.junior, pair.senior)]
    return "".join(segment.text for segment in mix(pair.junior, spans))


class Recipe:
    """In plain transformers and fp32, in file order."""

    def __init__(self, encoder=ENCODER):
        from transformers import AutoModel, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.model = AutoModel.from_pretrained(encoder).eval()

    def __call__(self, pairs):
        return self.encode([mixed_report(pair) for pair in pairs])

    def encode(self, texts):
        """One number for each text, in place of the classifier's."""
        import torch

        with torch.inference_mode():
            states = (self.model(**batch)[0] for batch in self.batches(texts, "pt"))
            return [value for batch in states for value in batch[:, 0, 0].tolist()]

    def batches(self, texts, kind):
        for at in range(0, len(texts), BATCH):
            batch = self.tokenizer(
                texts[at : at + BATCH], padding=True, truncation=True, return_tensors=kind
            )
            yield {name: batch[name] for name in INPUTS}


class QuantisedRecipe(Recipe):
    """The best off-the-shelf set-up: ONNX Runtime, dynamic int8 and sorted batches."""

    def __init__(self, encoder=ENCODER):
        import onnxruntime
        import torch
        from onnxruntime.quantization import quantize_dynamic

        super().__init__(encoder)
        sample = next(self.batches(["a b c", "a"], "pt"))
        axes = {name: {0: "rows", 1: "width"} for name in INPUTS}
        graph = torch.onnx.export(
            self.model, kwargs=sample, dynamic_shapes=axes, verbose=False
        ).model_proto
        del graph.graph.value_info[:]  # the quantiser infers shapes again, and trips over these
        with tempfile.TemporaryDirectory() as scratch:
            quantize_dynamic(graph, path := Path(scratch, "int8.onnx"))
            self.session = onnxruntime.InferenceSession(path)

    def encode(self, texts):
        batches = self.batches(sorted(texts, key=len), "np")
        return [value for b in batches for value in self.session.run(None, b)[0][:, 0, 0].tolist()]
