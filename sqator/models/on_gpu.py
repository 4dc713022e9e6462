"""Run a model folder's encoder on torch, which is how scoring uses a GPU."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from transformers import AutoConfig

from sqator.models.encoder import ARCHITECTURES, Encoder
from sqator.scoring.folder import WEIGHTS
from sqator.scoring.method import Floats


class TorchEncoder:
    width_step = 16
    batch_tokens = 4096

    def __init__(self, folder: Path, device: str = "cuda") -> None:
        stored = load_file(folder / WEIGHTS)
        weights = {name.removeprefix("encoder."): value for name, value in stored.items()}
        shape = AutoConfig.from_pretrained(folder)
        marks = len(weights.get("marks.weight", ()))
        encoder = Encoder(ARCHITECTURES[shape.model_type](shape), marks)
        encoder.load_state_dict(weights, strict=False)  # tied weights are stored once
        self._device = torch.device(device)
        self._encoder = encoder.to(self._device).eval()
        self._bfloat16 = self._device.type == "cuda" and torch.cuda.is_bf16_supported(False)

    @torch.inference_mode()
    def __call__(self, *, tokens: NDArray[np.int64]) -> Floats:
        # A GPU chooses its kernels by shape, so each width always has the same number of rows.
        rows, width, _ = tokens.shape
        full = np.pad(tokens, [(0, max(0, self.batch_tokens // width - rows)), (0, 0), (0, 0)])
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bfloat16):
            states: torch.Tensor = self._encoder(torch.from_numpy(full).to(self._device))
        return states[:rows].float().cpu().numpy()
