"""One line that says why a span got its category, in the report's language."""

import json
from pathlib import Path

from sqator.records import HARMLESS

WORDS: dict[str, dict[str, str]] = json.loads(
    Path(__file__).with_name("reasons.json").read_text("utf-8")
)
_LONGEST_QUOTE = 80


def reason(language: str, category: str, before: str, after: str) -> str:
    words = WORDS[language]
    if category in HARMLESS:
        return words[category]
    before, after = _quote(before), _quote(after)
    if (category == "missed" and not before) or (category == "false" and not after):
        detail = before or after
    else:
        detail = f"{before or words['nothing']} → {after or words['nothing']}"
    return words[category] + words["separator"] + detail


def _quote(text: str) -> str:
    line = " ".join(text.split()).strip(" ,.;，。；、")
    return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…"
