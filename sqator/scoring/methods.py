"""Choose the method that a model's settings name."""

from typing import Any

from tokenizers import Tokenizer

from sqator.scoring.folder import Settings
from sqator.scoring.hybrid import Hybrid
from sqator.scoring.method import Method
from sqator.scoring.published import Published
from sqator.scoring.windows import Windower


def make_method(
    settings: Settings, tokenizer: Tokenizer, terms: str = "", threshold: float = 0.5
) -> Method[Any]:
    windower = Windower(tokenizer, settings.max_tokens)
    if settings.method == "hybrid":
        return Hybrid(settings, windower, terms, threshold)
    return Published(settings, windower)
