from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqator.records import Edit
from sqator.text.alignment import align, differing
from sqator.text.labels import edit_of
from sqator.text.mixed import bio_tags, mix
from sqator.text.spans import find_spans, to_span
from sqator.text.units import language, sentence_ranges, units

PIECES = [
    *"左右肺见影。，；.,: \n\t",
    "\r\n",
    "No",
    "no",
    "mass",
    "1.5",
    "15",
    "８",
    "㎜",
    "𧿹",
    "é",
    "ß",
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=20)


def published_spans(junior, senior):
    return [to_span(junior, senior, change) for change in align(junior, senior)]


def shown(junior, senior):
    return [(span.junior_text, span.senior_text) for span in find_spans(junior, senior)]


@pytest.mark.parametrize("spans_of", [find_spans, published_spans])
@settings(max_examples=600)
@given(texts, texts)
def test_the_mixed_report_gives_back_both_versions(spans_of, junior, senior):
    spans = spans_of(junior, senior)
    segments = mix(junior, spans)
    assert "".join(s.text for s in segments if s.role != "added") == junior
    assert "".join(s.text for s in segments if s.role != "deleted") == senior
    tags = bio_tags(segments)
    assert len(tags) == sum(len(s.text) for s in segments)
    assert tags.count("B") == len(spans)
    assert "OI" not in "O" + tags
    for span in spans:
        assert junior[slice(*span.junior_range)] == span.junior_text
        assert senior[slice(*span.senior_range)] == span.senior_text
        assert span.junior_text != span.senior_text


@settings(max_examples=400)
@given(texts, texts)
def test_no_span_cuts_a_word_or_number(junior, senior):
    spans = find_spans(junior, senior)
    for side, text in enumerate((junior, senior)):
        inside = {i for start, end in units(text) for i in range(start + 1, end)}
        assert not inside & {edge for span in spans for edge in span[side]}


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_what_is_kept_is_as_long_as_algorithm_1_finds(junior, senior):
    table = [[0] * (len(senior) + 1) for _ in range(len(junior) + 1)]
    for i, a in enumerate(junior, 1):
        for j, b in enumerate(senior, 1):
            table[i][j] = (
                table[i - 1][j - 1] + 1 if a == b else max(table[i - 1][j], table[i][j - 1])
            )
    removed = sum(change.j1 - change.j0 for change in differing(list(junior), list(senior)))
    assert len(junior) - removed == table[-1][-1]


@given(texts)
def test_sentences_cover_the_text(text):
    ranges = sentence_ranges(text)
    assert "".join(text[start:end] for start, end in ranges) == text
    assert all(a[1] == b[0] for a, b in pairwise(ranges))


@pytest.mark.parametrize(
    ("junior", "senior", "expected"),
    [
        ("A cyst of 1.5 cm.", "A cyst of 15 cm.", [("1.5", "15")]),
        ("A hypodense mass.", "A hyperdense mass.", [("hypodense", "hyperdense")]),
        ("Fracture of T12.", "Fracture of T11.", [("T12", "T11")]),
        ("Ⅱ型…５㎜，左肺。", "Ⅱ型…５㎜，右肺。", [("左", "右")]),
        ("心影未见明显增大。", "心脏未呈显著扩大。", [("影未见明显增", "脏未呈显著扩")]),
        ("左肾囊肿，右肾结石。", "右肾囊肿，左肾结石。", [("左", "右"), ("右", "左")]),
        ("No mass, no cyst.", "No mass, no stone, no cyst.", [("", " no stone,")]),
        ("肝正常。", "肝正常。脾大。有腹水。", [("", "脾大。"), ("", "有腹水。")]),
        ("Same.", "Same.", []),
    ],
)
def test_one_phrase_is_one_whole_span(junior, senior, expected):
    assert shown(junior, senior) == expected


def test_the_published_alignment_is_by_character_with_bio_tags():
    junior, senior = "左肺见小结节，可随访", "右肺见结节，可随访之"
    spans = published_spans(junior, senior)
    assert [span.kind for span in spans] == ["revision", "deletion", "addition"]
    segments = mix(junior, spans)
    assert "".join(segment.text for segment in segments) == "左右肺见小结节，可随访之"
    assert bio_tags(segments) == "BIOOBOOOOOOB"


def test_only_case_width_and_spacing_are_cosmetic():
    assert all(span.cosmetic for span in find_spans("no mass,８mm\r\n", "No  mass，8mm\n"))
    assert not any(span.cosmetic for span in find_spans("1 5 mm", "15 mm"))


def test_list_numbers_and_wrapped_lines_do_not_end_a_sentence():
    text = "1. A 2.5 cm\nmass. 2. No fluid."
    sentences = [text[start:end] for start, end in sentence_ranges(text)]
    assert sentences == ["1. A 2.5 cm\nmass.", " 2. No fluid."]


def test_language():
    assert (language("T2WI及FLAIR呈高信号"), language("No mass. 张")) == ("zh", "en")


def test_a_span_takes_the_worst_edit_that_it_shares_a_word_with():
    (span,) = find_spans("a mass.", "the cyst!")
    wording, nature = Edit((0, 1), (0, 3), 0, "wording"), Edit((2, 6), (4, 8), 2, "nature")
    punctuation = Edit((6, 7), (8, 9), 2, "missed")
    assert edit_of(span, [wording, nature]) == nature
    assert edit_of(span, [wording, punctuation]) == wording
    assert edit_of(span, []) is None
