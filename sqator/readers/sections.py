"""Make a report of the cells that hold its parts."""

import re
from collections.abc import Mapping, Sequence

from sqator.errors import InputError
from sqator.readers.markup import plain
from sqator.readers.vocabulary import VALUES, meaning

Parts = Sequence[object]  # the whole report, or its findings and then its impression

_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_HEADING = re.compile(r"\s*[\[【]?([^:：】\]\n]{2,24})[:：】\]]")
_EXCEL_LIMIT = 32_767


def join(one: Parts, other: Parts) -> tuple[str, str]:
    """Both versions get the same headings, so that the headings are never an edit."""
    versions = [[_text(cell) for cell in parts] for parts in (one, other)]
    if len(one) == len(other) == 2:
        chinese = any(_CHINESE.search(text) for texts in versions for text in texts)
        headings: Mapping[str, str] = VALUES["headings"]["zh" if chinese else "en"]
        filled = [any(map(str.strip, texts)) for texts in versions]
        for at, (section, heading) in enumerate(headings.items()):
            if any(_lacks_heading(texts[at], section) for texts in versions):
                for texts, is_filled in zip(versions, filled, strict=True):
                    texts[at] = heading + texts[at].strip() if is_filled else ""
    first, second = (
        texts[0] if len(texts) == 1 else "\n".join(filter(None, map(str.strip, texts)))
        for texts in versions
    )
    return first, second


def _text(cell: object) -> str:
    if not isinstance(cell, str | None):
        raise InputError("a report is not text")
    if cell and len(cell) == _EXCEL_LIMIT:
        raise InputError(
            "a report has exactly 32,767 characters, where Excel cuts a cell; "
            "export it without Excel"
        )
    return plain((cell or "").replace("\0", ""))  # NULs pad fixed-width fields


def _lacks_heading(text: str, section: str) -> bool:
    found = (heading := _HEADING.match(text)) and meaning(heading[1])
    return bool(text.strip()) and not (found and found.kind == section)
