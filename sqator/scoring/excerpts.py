"""What the hybrid's encoder reads: each span marked, within a little of its sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from sqator.records import Range, Span
from sqator.scoring.windows import Piece
from sqator.text.units import fold, sentence_ranges

# Kept text is 0. Deleted and added text have a second mark each, for words that the other
# report has no counterpart to.
_DELETED, _ADDED = 1, 3
MARKS = 5

_CONTEXT_BYTES = 48  # each way: 16 Chinese characters, or about 8 English words
_PART_WORD = re.compile(r"[A-Za-z0-9.]*")
_SENTENCE_ENDS = tuple(".。;；!！?？")

Novel = tuple[Sequence[Range], Sequence[Range]]


def excerpts(junior: str, spans: Sequence[Span], novel: Sequence[Novel]) -> Iterator[list[Piece]]:
    """Spans that touch or share context share an excerpt. Span i has slots 2i and 2i + 1."""
    if not spans:
        return
    cuts = [0, *(end for _, end in sentence_ranges(junior))]
    pieces: list[Piece] = []
    at = reach = 0
    for i, (span, (old, new)) in enumerate(zip(spans, novel, strict=True)):
        start, end = _context(junior, cuts, span)
        if start >= reach and span.junior_range[0] > at:
            if pieces:
                yield [*pieces, Piece(fold(junior[at:reach]))]
            pieces, at = [], start
        pieces.append(Piece(fold(junior[at : span.junior_range[0]])))
        pieces += _marked(span.junior_text, span.junior_range[0], old, _DELETED, 2 * i)
        pieces += _marked(span.senior_text, span.senior_range[0], new, _ADDED, 2 * i + 1)
        at, reach = span.junior_range[1], end
    yield [*pieces, Piece(fold(junior[at:reach]))]


def _context(junior: str, cuts: list[int], span: Span) -> Range:
    start, end = span.junior_range
    before = junior[max(cuts[bisect_right(cuts, start) - 1], start - _CONTEXT_BYTES - 1) : start]
    after = ""
    texts = [text.rstrip() for text in (span.junior_text, span.senior_text) if text.strip()]
    if end < len(junior) and not all(text.endswith(_SENTENCE_ENDS) for text in texts):
        after = junior[end : min(cuts[bisect_right(cuts, end)], end + _CONTEXT_BYTES + 1)]
    return start - _within_limit(before, backwards=True), end + _within_limit(after)


def _within_limit(text: str, backwards: bool = False) -> int:
    """How many characters of the text fit the context without cutting a word."""
    encoded = (text[::-1] if backwards else text).encode()
    if len(encoded) <= _CONTEXT_BYTES:
        return len(text)
    fitting = encoded[:_CONTEXT_BYTES].decode(errors="ignore")
    return len(_PART_WORD.sub("", fitting[::-1], count=1))


def _marked(
    text: str, offset: int, novel: Sequence[Range], mark: int, slot: int
) -> Iterator[Piece]:
    at = 0
    for start, end in sorted(novel):
        start, end = max(start - offset, at), min(end - offset, len(text))
        if start < end:
            yield Piece(fold(text[at:start]), mark, slot)
            yield Piece(fold(text[start:end]), mark + 1, slot)
            at = end
    yield Piece(fold(text[at:]), mark, slot)
