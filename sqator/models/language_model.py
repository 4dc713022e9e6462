"""The `lora` baseline: a frozen language model with low-rank adapters, asked for yes or no."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from sqator.errors import InputError
from sqator.models.encoder import attention_mask
from sqator.models.heads import Head
from sqator.models.network import Network, collate
from sqator.scoring.folder import ENCODER_CONFIG, TOKENIZER, WEIGHTS
from sqator.scoring.method import Floats, Inputs
from sqator.scoring.whole import INSTRUCTIONS, answers


class Decoder(nn.Module):
    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, tokens: Tensor) -> Tensor:
        ids, _, positions, windows = tokens.unbind(-1)
        mask = attention_mask(windows, next(self.parameters()).dtype, causal=True)
        output = self.transformer(ids, attention_mask=mask, position_ids=positions, use_cache=False)
        states: Tensor = output.last_hidden_state
        return states


class AnswerHead(Head):
    """The log-odds of yes against no, which need just two rows of the model's output layer."""

    slots = 1
    directions: Tensor

    def __init__(self, output_layer: Tensor, tokenizer: Tokenizer) -> None:
        super().__init__()
        words = [answers(tokenizer, name)[1:] for name in INSTRUCTIONS]
        rows = [output_layer[yes].float() - output_layer[no].float() for yes, no in words]
        self.register_buffer("directions", torch.stack(rows))

    def forward(self, pooled: Tensor, features: Tensor) -> Tensor:
        """The features say which language the question was in."""
        direction = features @ self.directions.to(features.dtype)
        return (pooled * direction[:, None]).sum(-1, keepdim=True)


def adapt(recipe: dict[str, Any], tokenizer: Tokenizer, download: bool) -> Network:
    """The base model with new adapters. The recipe is what a model folder keeps of it."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model: Any = transformers.AutoModelForCausalLM.from_pretrained(
        recipe["base_model"], num_hidden_layers=recipe["layers"], local_files_only=not download
    )
    head = AnswerHead(model.get_output_embeddings().weight.detach(), tokenizer)
    rank = recipe["rank"]
    adapters = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=["q_proj", "v_proj"])
    return Network(Decoder(inject_adapter_in_model(adapters, model.base_model)), head)


class Runtime:
    def __init__(self, folder: Path, gpu: bool) -> None:
        recipe = json.loads((folder / ENCODER_CONFIG).read_bytes())
        try:
            network = adapt(recipe, Tokenizer.from_file(str(folder / TOKENIZER)), download=False)
        except OSError:
            raise InputError(
                f"The model in {folder} adapts {recipe['base_model']}, which is not on this "
                "machine. Copy it here; scoring never downloads."
            ) from None
        self._device = "cuda" if gpu else "cpu"
        self._network = network.cuda() if gpu else network.float()
        self._network.eval().load_state_dict(load_file(folder / WEIGHTS), strict=False)

    @torch.no_grad()
    def logits(self, inputs: Sequence[Inputs]) -> list[Floats]:
        """One pair at a time, so that no result depends on its batch."""
        batches = ([t.to(self._device) for t in collate([item], 1)] for item in inputs)
        return [self._network(*batch).mean(1).cpu().numpy() for batch in batches]
