import gzip
from typing import get_args

import pytest

from sqator.cohan.features import measure
from sqator.cohan.radlex import read_radlex
from sqator.cohan.reading import Reader
from sqator.cohan.settings import CohanSettings, Group
from sqator.errors import InputError
from sqator.records import Pair


def read(junior, senior, **settings):
    return Reader.open(CohanSettings(**settings)).read(Pair(None, junior, senior))


@pytest.mark.parametrize(
    ("junior", "senior", "cleared"),
    [
        ("No pneumothorax is seen.", "There is no pneumothorax.", True),
        ("Left renal cyst.", "Cyst in the left kidney.", True),
        ("左肺见结节。", "左肺可见结节。", True),
        ("A 5 mm nodule.", "A 15 mm nodule.", True),  # as published: a number is no concept
        ("Pneumothorax.", "No pneumothorax.", False),
        (
            "Left rib fracture. Left effusion. Right cyst.",
            "Left rib fracture. Right effusion. Right cyst.",
            False,
        ),
        ("见胸腔积液。", "未见胸腔积液。", False),
    ],
)
def test_stage_one(junior, senior, cleared):
    assert read(junior, senior).cleared == cleared


def test_surface_and_concept_differences():
    reading = read("Hemorrhage. A cyst.", "No hemorrhage. A nodule. A fracture.")
    features = measure(reading, ["surface", "concepts"], "both")
    assert features["surface.words_changed"] == 5  # no, cyst, nodule, a, fracture
    assert (features["surface.words_count"], features["surface.sentences_count"]) == (3, 1)
    changes = [features[f"concepts.{name}"] for name in ("removed", "added", "negation_changed")]
    assert changes == [1, 2, 1]


def test_sections_are_measured_apart_and_without_headings():
    findings = "FINDINGS: The lungs are clear.\nIMPRESSION: "
    reading = read(findings + "No change.", findings + "No fracture.")
    rates = [measure(reading, ["wer"], s)["wer.rate"] for s in ("findings", "impression", "both")]
    assert rates == pytest.approx([0, 100 / 2, 100 / 6])


def test_a_section_that_both_lack_is_unchanged():
    features = measure(read("A cyst.", "A mass."), get_args(Group), "impression")
    assert features["rouge.4_f1"] == features["bleu.score"] == features["meteor.score"] == 1
    assert features["wer.rate"] == features["surface.words_changed"] == 0


def test_chinese_is_measured_by_characters_even_with_radlex(radlex):
    reading = read("左肺见磨玻璃结节。", "右肺见磨玻璃结节。", radlex=radlex)
    features = measure(reading, get_args(Group), "both")
    assert not reading.cleared
    assert features["rouge.1_recall"] == pytest.approx(7 / 8)
    assert features["bleu.score"] == pytest.approx((7 / 8 * 6 / 7 * 5 / 6 * 4 / 5) ** 0.25)
    assert features["meteor.score"] == pytest.approx(7 / 8 * (1 - 0.5 / 7**3))
    assert features["readability.smog_junior"] > 3.2  # a term of three characters or more


def test_radlex_finds_the_longest_term_and_its_synonyms(radlex):
    found = read_radlex(radlex).find("Pleural effusions, a coin-lesion, a shadow and a mass")
    assert found == [("RID1", 0, 17), ("RID3", 21, 32), ("RID4", 49, 53)]
    assert read("No hydrothorax.", "No pleural fluid is seen.", radlex=radlex).cleared
    assert not read("Hydrothorax.", "No pleural fluid.", radlex=radlex).cleared


def test_meteor_matches_the_ontologys_synonyms(radlex):
    radlex.write_text("RID,Term,Synonyms\nRID1,blorp,zib\n")
    features = measure(read("one blorp", "one zib", radlex=radlex), ["meteor"], "both")
    assert features["meteor.score"] == pytest.approx(1 - 0.5 / 2**3)


def test_radlex_may_be_compressed(radlex, tmp_path):
    (tmp_path / "r.csv.gz").write_bytes(gzip.compress(radlex.read_bytes()))
    assert read_radlex(tmp_path / "r.csv.gz").terms == read_radlex(radlex).terms


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "x,y\n1,2\n"), ("a.csv", ""), ("a.csv.gz", "x"), ("a.json", "[]"), ("a.csv", None)],
)
def test_what_is_not_radlex_is_refused(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=r"(?i)radlex"):
        read_radlex(tmp_path / name)


@pytest.mark.parametrize("name", ["radlex-tree.csv", "radlex-body-parts.json"])
def test_public_radlex_extracts(shared_data, name):
    ontology = read_radlex(shared_data / "public" / name)
    assert len(ontology.terms) > 4000
    assert [mention[1:] for mention in ontology.find("The gallbladder")] == [(4, 15)]


@pytest.fixture(scope="module")
def parsing(spacy_pipeline):
    return Reader.open(CohanSettings(spacy=spacy_pipeline))


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("There is no fracture.", [True]),
        ("There is no fracture or hemorrhage.", [True, True]),
        ("A fracture is not seen.", [True]),
        ("There is a fracture but no hemorrhage.", [False, True]),
        ("There is a cyst without hemorrhage.", [False, False]),  # not one of the paper's seeds
        ("未见骨折。", [True]),
    ],
)
def test_negation_from_the_parse(parsing, text, negated):
    (sentence,) = parsing.read(Pair(None, text, text)).junior
    assert [denied for _, denied in sentence.concepts] == negated


def test_phrase_counts(parsing):
    reading = parsing.read(Pair(None, "The tube ends in the stomach. The heart is large.", "Fine."))
    features = measure(reading, ["readability"], "both")
    counts = [
        features[f"readability.{k}_phrases_junior"] for k in ("noun", "verb", "prepositional")
    ]
    assert counts == [3 / 2, 2 / 2, 1 / 2]


def test_missing_resources_are_refused(spacy_pipeline, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="SQATOR_WORDNET"):
        Reader.open(CohanSettings(wordnet=tmp_path))
    with pytest.raises(InputError, match="SQATOR_SPACY"):
        Reader.open(CohanSettings(spacy=str(tmp_path)))
    monkeypatch.setattr("sqator.errors.find_spec", lambda name: None)
    with pytest.raises(InputError, match="`cohan` extra"):
        Reader.open(CohanSettings(spacy=spacy_pipeline))
