from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from sqator.scoring.excerpts import excerpts
from sqator.scoring.folder import STARTER, TOKENIZER, Settings
from sqator.scoring.methods import make_method
from sqator.scoring.windows import Piece, Windower
from sqator.text.spans import find_spans


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(STARTER / TOKENIZER))


words = st.lists(st.sampled_from(["left", "right", "small", "no"]), min_size=1, max_size=40)


@given(st.lists(st.tuples(words, st.booleans()), max_size=6), st.integers(16, 60))
def test_every_token_of_a_span_is_pooled_exactly_once(tokenizer, parts, limit):
    pieces = [Piece(" ".join(w), slot=i if pooled else None) for i, (w, pooled) in enumerate(parts)]
    pooled = defaultdict(list)
    for window in Windower(tokenizer, limit).windows(pieces):
        assert len(window.marks) == len(window.ids) <= limit
        for slot, start, end in window.pools:
            pooled[slot] += window.ids[start:end]
    expected = {p.slot: p.text for p in pieces if p.slot is not None}
    assert {slot: tokenizer.decode(ids) for slot, ids in pooled.items()} == expected


def test_the_published_method_reads_the_whole_mixed_report_unmarked(tokenizer):
    settings = Settings(method="sqator", aggregator="minimum", max_tokens=512)
    prepared = make_method(settings, tokenizer).prepare(
        "心影不大。左肺结节。", "心影不大。右肺结节。"
    )
    (window,) = prepared.inputs.windows
    assert tokenizer.decode(window.ids).replace(" ", "") == "心影不大。左右肺结节。"
    assert not any(window.marks)


def test_an_excerpt_keeps_to_its_sentence_and_to_whole_words():
    start = "Old. Again there is a rather indistinct and somewhat lobulated opacity at the "
    junior, senior = start + "left base. More.", start + "right base. More. New."
    novel = [([], [(len(start), len(start) + 5)]), ([], [])]
    found = excerpts(junior, find_spans(junior, senior), novel)
    assert [[piece for piece in pieces if piece.text] for pieces in found] == [
        [
            Piece(" and somewhat lobulated opacity at the "),
            Piece("left", 1, 0),
            Piece("right", 4, 1),
            Piece(" base."),
        ],
        [Piece(" new.", 3, 3)],
    ]
