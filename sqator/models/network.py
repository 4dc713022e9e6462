"""The whole trainable network, and the batches that it takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from sqator.models.heads import Head
from sqator.scoring.method import Inputs, number_slots
from sqator.scoring.windows import Window, lay_out

_NARROWEST_ROW = 64


class Batch(NamedTuple):
    tokens: Tensor
    pooling: Tensor  # each row holds 1 at its slot's tokens
    features: Tensor


class Network(nn.Module):
    def __init__(self, encoder: nn.Module, head: Head) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.cpu_bfloat16 = False

    def forward(self, tokens: Tensor, pooling: Tensor, features: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self.cpu_bfloat16):
            states = self.encoder(tokens)
        pooled = mean_pool(states.flatten(0, 1), pooling).unflatten(0, (-1, self.head.slots))
        logits: Tensor = self.head(pooled, features.to(pooled.dtype))
        return logits.float()


def mean_pool(states: Tensor, pooling: Tensor) -> Tensor:
    """Equation 2. A slot without tokens is zero."""
    return (pooling / pooling.sum(1, keepdim=True).clamp(min=1)).to(states.dtype) @ states


def collate(inputs: Sequence[Inputs], slots: int) -> Batch:
    """Pack the windows into rows, longest first, so that little of a batch is padding."""
    windows = sorted(number_slots(inputs, slots), key=lambda item: -len(item[0].ids))
    width = max([_NARROWEST_ROW, *(len(window.ids) for window, _ in windows)])
    width += -width % 16  # fewer distinct shapes for the kernels to be tuned to
    rows: list[list[Window]] = [[]]
    used = [0]
    pools = []
    for window, first in windows:
        row = next((i for i, n in enumerate(used) if n + len(window.ids) <= width), len(rows))
        if row == len(rows):
            rows.append([])
            used.append(0)
        at = row * width + used[row]
        pools += [(first + slot, at + start, at + end) for slot, start, end in window.pools]
        rows[row].append(window)
        used[row] += len(window.ids)
    features = np.concatenate([item.features for item in inputs])
    pooling = np.zeros((slots * len(features), len(rows) * width), np.float32)
    for slot, start, end in pools:
        pooling[slot, start:end] = 1
    return Batch(*map(torch.from_numpy, (lay_out(rows, width), pooling, features)))
