"""Run a model folder's network on ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from sqator.scoring.folder import ENCODER_GRAPH, HEAD_GRAPH, WEIGHTS
from sqator.scoring.method import Floats, Inputs, number_slots
from sqator.scoring.standard import FACTS_BRANCH, IS_HARMLESS
from sqator.scoring.windows import Window, lay_out

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
import onnxruntime as ort

_ROW = 128  # tokens; in a wider row, attention would cost more than a second run


class Encoder(Protocol):
    width_step: int  # a window is padded to a multiple of this
    batch_tokens: int

    def __call__(self, *, tokens: NDArray[np.int64]) -> Floats: ...


class _Graph:
    """A graph without weights of its own, filled from the folder's one weights file."""

    width_step = 2
    batch_tokens = 512

    def __init__(self, folder: Path, name: str) -> None:
        prefix = name.removesuffix("onnx")
        with safe_open(folder / WEIGHTS, "numpy") as file:
            names = [key for key in file.keys() if key.startswith(prefix)]  # noqa: SIM118
            weights = [file.get_tensor(key).astype(np.float32) for key in names]
        values = [ort.OrtValue.ortvalue_from_numpy(array) for array in weights]
        options = ort.SessionOptions()
        options.add_external_initializers(names, values)
        # Callers run several batches at once instead, which leaves no core waiting.
        options.intra_op_num_threads = 1
        self.session = ort.InferenceSession(
            (folder / name).read_bytes(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # many times slower than its parts
        )

    def __call__(self, **inputs: np.ndarray) -> Floats:
        output: Floats = self.session.run(None, inputs)[0]
        return output


class Runtime:
    def __init__(
        self, folder: Path, encoder: Encoder | None = None, shortcut: float | None = None
    ) -> None:
        self._shortcut = shortcut
        self._encoder: Encoder = encoder or _Graph(folder, ENCODER_GRAPH)
        self._head = _Graph(folder, HEAD_GRAPH)
        self._slots, self._width = self._head.session.get_inputs()[0].shape[1:]

    def logits(self, inputs: Sequence[Inputs], branches: slice = slice(None)) -> list[Floats]:
        """For each pair, a row of logits for each of its units: the mean of the head's branches.

        Where the facts' branch is surer than `shortcut` that a span is harmless, it decides alone,
        and the span is not encoded.
        """
        features = np.concatenate([item.features for item in inputs])
        if not len(features):
            return [np.zeros((0, 1), np.float32)] * len(inputs)
        windows = number_slots(inputs, self._slots)
        sure = np.zeros(len(features), bool)
        if self._shortcut is not None:
            unread = np.zeros((len(features), self._slots, self._width), np.float32)
            by_facts = self._head(pooled=unread, features=features)[:, FACTS_BRANCH]
            sure = by_facts[:, IS_HARMLESS] > self._shortcut
            windows = [
                (window, first)
                for window, first in windows
                if not all(sure[(first + slot) // self._slots] for slot, _, _ in window.pools)
            ]
        every = self._head(pooled=self._pool(windows, len(features)), features=features)
        logits = np.where(sure[:, None], every[:, FACTS_BRANCH], every[:, branches].mean(axis=1))
        ends = np.cumsum([len(item.features) for item in inputs])
        return np.split(logits, ends[:-1])

    def _pool(self, windows: list[tuple[Window, int]], units: int) -> Floats:
        """The mean state of each slot's tokens (equation 2)."""
        # A row and its padding depend on one pair only, so that even the rounding errors are the
        # same in any batch.
        by_width, step = defaultdict(list), self._encoder.width_step
        for row in _rows(windows):
            by_width[-(-row.length // step) * step].append(row)
        sums = np.zeros((units * self._slots, self._width), np.float32)
        counts = np.zeros((len(sums), 1), np.float32)
        for width, group in sorted(by_width.items()):
            size = max(1, self._encoder.batch_tokens // width)
            for at in range(0, len(group), size):
                batch = group[at : at + size]
                states = self._encoder(tokens=lay_out([row.windows for row in batch], width))
                for row, state in zip(batch, states, strict=True):
                    for slot, start, end in row.pools:
                        sums[slot] += state[start:end].sum(axis=0)
                        counts[slot] += end - start
        sums /= np.maximum(counts, 1)
        return sums.reshape(units, self._slots, self._width)


@dataclass(repr=False)
class _Row:
    """Windows of one pair, side by side. A run costs much the same for 20 tokens as for 40."""

    first_slot: int
    length: int = 0
    windows: list[Window] = field(default_factory=list)
    pools: list[tuple[int, int, int]] = field(default_factory=list)  # slot in the batch, tokens


def _rows(windows: list[tuple[Window, int]]) -> list[_Row]:
    rows: list[_Row] = []
    for window, first in windows:
        if not rows or rows[-1].first_slot != first or rows[-1].length + len(window.ids) > _ROW:
            rows.append(_Row(first))
        row = rows[-1]
        row.pools += [(first + s, row.length + a, row.length + b) for s, a, b in window.pools]
        row.windows.append(window)
        row.length += len(window.ids)
    return rows
