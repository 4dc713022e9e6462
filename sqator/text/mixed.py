"""The mixed report: both versions in one text, with BIO tags (SQator paper, 3.3)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqator.records import Span


class Segment(NamedTuple):
    text: str
    role: Literal["kept", "deleted", "added"]
    span: int | None = None  # which span the text belongs to


def mix(junior: str, spans: Sequence[Span]) -> list[Segment]:
    """The draft with each span's new text placed after its old text."""
    segments = []
    at = 0
    for index, span in enumerate(spans):
        segments += [
            Segment(junior[at : span.junior_range[0]], "kept"),
            Segment(span.junior_text, "deleted", index),
            Segment(span.senior_text, "added", index),
        ]
        at = span.junior_range[1]
    segments.append(Segment(junior[at:], "kept"))
    return [segment for segment in segments if segment.text]


def bio_tags(segments: Sequence[Segment]) -> str:
    """One of B, I and O for each character of the mixed report."""
    tags = []
    previous = None
    for text, _, span in segments:
        if span is None:
            tags.append("O" * len(text))
        else:
            tags.append(("I" if span == previous else "B") + "I" * (len(text) - 1))
        previous = span
    return "".join(tags)
