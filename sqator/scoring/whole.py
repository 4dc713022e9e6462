"""The papers' baselines that judge a pair as a whole."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from sqator.errors import InputError
from sqator.records import Span
from sqator.scoring.method import Floats, Inputs, Prepared, Verdict, scored, sigmoid
from sqator.scoring.windows import Piece, Window, Windower
from sqator.text.spans import find_spans
from sqator.text.units import language

INSTRUCTIONS: dict[str, dict[str, str]] = json.loads(
    Path(__file__).with_name("instructions.json").read_text("utf-8")
)
MESSAGE = "<<message>>"  # its place in a chat template


def whole_verdict(spans: list[Span], score: float) -> Verdict:
    """These methods score no spans, so each shows the pair's score."""
    return Verdict(score if spans else 1.0, [scored(span, score) for span in spans])


@dataclass(repr=False)
class _Prepared(Prepared):
    spans: list[Span]


class _Whole:
    def prepare(self, junior: str, senior: str) -> _Prepared:
        spans = find_spans(junior, senior)
        windows, features = self._read(junior, senior)
        return _Prepared(Inputs(windows, np.array([features], np.float32)), [], spans)

    def judge(self, prepared: _Prepared, logits: Floats) -> Verdict:
        return whole_verdict(prepared.spans, sigmoid(logits[:, 0]).item())

    def _read(self, junior: str, senior: str) -> tuple[list[Window], list[float]]:
        raise NotImplementedError


class Embeddings(_Whole):
    """`cosine`, `concat` and `abs`: each report is pooled by itself."""

    def __init__(self, windower: Windower) -> None:
        self._windower = windower

    def _read(self, junior: str, senior: str) -> tuple[list[Window], list[float]]:
        pieces = Piece(junior, slot=0), Piece(senior, slot=1)
        return [window for piece in pieces for window in self._windower.windows([piece])], []


class Instruction(_Whole):
    """`lora`: a language model is asked, in the report's language, and about to answer."""

    def __init__(self, tokenizer: Tokenizer, chat_template: str, max_tokens: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = False
        self._before, self._after = (_ids(tokenizer, t) for t in chat_template.split(MESSAGE))
        tokenizer.encode_special_tokens = True  # a report cannot end the user's turn
        self._tokenizer, self._max_tokens = tokenizer, max_tokens
        self._lead_in = {name: answers(tokenizer, name)[0] for name in INSTRUCTIONS}

    def _read(self, junior: str, senior: str) -> tuple[list[Window], list[float]]:
        name = language(senior)
        message = INSTRUCTIONS[name]["question"].format(junior=junior, senior=senior)
        ids = self._before + _ids(self._tokenizer, message) + self._after + self._lead_in[name]
        if len(ids) > self._max_tokens:
            raise InputError(
                f"the pair takes {len(ids):,} tokens; this model reads {self._max_tokens:,}"
            )
        window = Window(ids, [0] * len(ids), [(0, len(ids) - 1, len(ids))])
        return [window], [float(name == other) for other in INSTRUCTIONS]


def answers(tokenizer: Tokenizer, name: str) -> tuple[list[int], int, int]:
    """The tokens that yes and no begin with alike, and then the token of each."""
    yes, no = (_ids(tokenizer, INSTRUCTIONS[name][word]) for word in ("yes", "no"))
    at = next(i for i, (a, b) in enumerate(zip(yes, no, strict=False)) if a != b)
    return yes[:at], yes[at], no[at]


def _ids(tokenizer: Tokenizer, text: str) -> list[int]:
    ids: list[int] = tokenizer.encode(text, add_special_tokens=False).ids
    return ids
