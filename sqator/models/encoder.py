"""A BERT or T5 encoder that reads windows of marked tokens."""

import torch
from torch import Tensor, nn
from transformers import BertModel, MT5EncoderModel, PreTrainedModel, T5EncoderModel

ARCHITECTURES: dict[str, type[PreTrainedModel]] = {
    "bert": BertModel,
    "t5": T5EncoderModel,
    "mt5": MT5EncoderModel,
}


class Encoder(nn.Module):
    def __init__(self, transformer: PreTrainedModel, marks: int) -> None:
        super().__init__()
        if isinstance(transformer, BertModel):
            transformer.pooler = None
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size
        self.marks = nn.Embedding(marks, self.width, padding_idx=0) if marks else None
        if self.marks is not None:
            # As large as a word's embedding from the start, or the marks take long to matter.
            self.marks.weight.data *= 0.5 * word_embeddings(transformer).std()

    def forward(self, tokens: Tensor) -> Tensor:
        """Each token's state (equation 1). See `lay_out` for the input."""
        ids, marks, positions, windows = tokens.unbind(-1)
        embedded = self.transformer.get_input_embeddings()(ids)
        if self.marks is not None:
            embedded = embedded + self.marks(marks)
        mask = attention_mask(windows, embedded.dtype)
        arguments = {"inputs_embeds": embedded, "attention_mask": mask}
        if isinstance(self.transformer, BertModel):  # T5's positions are relative
            arguments |= {"position_ids": positions, "token_type_ids": torch.zeros_like(ids)}
        states: Tensor = self.transformer(**arguments).last_hidden_state
        return states


def word_embeddings(transformer: PreTrainedModel) -> Tensor:
    return transformer.get_input_embeddings().get_parameter("weight").detach()


def attention_mask(windows: Tensor, dtype: torch.dtype, causal: bool = False) -> Tensor:
    """Keep each token's attention within its own window of the row."""
    hidden = windows[:, None, :, None] != windows[:, None, None, :]
    if causal:
        hidden = hidden | torch.ones_like(hidden).triu(1)
    return hidden.to(dtype) * -1e9
