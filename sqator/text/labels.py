"""Carry labelled edits over to the spans that an alignment found."""

from collections.abc import Iterable

from sqator.records import Edit, Range, Span


def overlap(span: Span, edit: Edit) -> int:
    """How many characters, of both reports together, the span and the edit share."""
    pairs = (span.junior_range, edit.junior_range), (span.senior_range, edit.senior_range)
    return sum(_shared(*pair) for pair in pairs)


def edit_of(span: Span, edits: Iterable[Edit]) -> Edit | None:
    """The worst edit that the span touches; of equally bad ones, that which it shares most with.

    Sharing only punctuation or spaces with an edit does not count, unless that is all there is.
    """
    touched = [edit for edit in edits if overlap(span, edit)]
    in_words = [edit for edit in touched if _shares_a_word(span, edit)]
    return max(in_words or touched, key=lambda e: (e.level, overlap(span, e)), default=None)


def _shared(a: Range, b: Range) -> int:
    return max(0, min(a[1], b[1]) - max(a[0], b[0]))


def _shares_a_word(span: Span, edit: Edit) -> bool:
    sides = (
        (span.junior_text, span.junior_range[0], edit.junior_range),
        (span.senior_text, span.senior_range[0], edit.senior_range),
    )
    return any(
        character.isalnum()
        for text, offset, (start, end) in sides
        for character in text[max(0, start - offset) : max(0, end - offset)]
    )
