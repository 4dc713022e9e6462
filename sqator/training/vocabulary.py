"""Cut a multilingual vocabulary down to what Chinese and English reports need."""

import json
from pathlib import Path

from tokenizers import Tokenizer

from sqator.errors import InputError
from sqator.material.pairs import DATA
from sqator.text.units import fold, language

_LEXICON = Path(__file__).parent.parent / "facts" / "lexicon"


def prune(tokenizer: Tokenizer, size: int) -> tuple[Tokenizer, list[int]]:
    """The smaller tokenizer, and the old id of each of its tokens.

    The choice rests on the package's own text alone, so it cannot reveal a site's reports.
    """
    content = json.loads(tokenizer.to_str())
    if content["model"]["type"] != "Unigram":
        raise InputError("`vocabulary` needs a SentencePiece (Unigram) encoder. Leave it out.")
    vocabulary = content["model"]["vocab"]
    paths = sorted([*DATA.iterdir(), *_LEXICON.glob("*.txt")])
    lines = [fold(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    tokenizer.no_truncation()
    tokenizer.no_padding()
    used = {token for encoding in tokenizer.encode_batch(lines) for token in encoding.ids}
    # Special tokens come first; keeping them all keeps their ids.
    first_ordinary = next(i for i, (_, score) in enumerate(vocabulary) if score)

    def rank(token: int) -> tuple[int, float]:
        text, score = vocabulary[token]
        word = text.lstrip("▁")
        if token < first_ordinary or token in used:
            return 0, -score
        if len(text) == 1 and (text.isascii() or text.encode("gb2312", "ignore")):
            return 1, -score  # with these, any common word can still be spelt
        likely = (word.isascii() and word == fold(word)) or language(word) == "zh"
        return (2 if likely else 3), -score

    kept = sorted(sorted(range(len(vocabulary)), key=rank)[:size])
    content["model"]["vocab"] = [vocabulary[token] for token in kept]
    content["added_tokens"] = [t for t in content["added_tokens"] if t["id"] < first_ordinary]
    return Tokenizer.from_str(json.dumps(content)), kept
