"""The hand-written metrics against the usual libraries, and against sums done by hand."""

import io
from random import Random
from types import SimpleNamespace

import jiwer
import pytest
import sacrebleu
import textstat
from nltk import data as nltk_data
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.translate.meteor_score import single_meteor_score
from nltk.util import skipgrams
from rouge_score.rouge_scorer import RougeScorer

from sqator.cohan import overlap
from sqator.cohan.lexicon import stem
from sqator.cohan.meteor import meteor
from sqator.cohan.readability import ari, smog, syllables
from sqator.cohan.tokens import tokenize


def words(text):
    return [token.word for token in tokenize(text)]


@pytest.fixture(scope="module")
def samples(pairs):
    """Reports in both languages, and short texts that reach the smoothing and the edge cases."""
    rng = Random(0)
    short = [[rng.choices("abcd", k=rng.randint(1, 7)) for _ in "js"] for _ in range(60)]
    return [(words(pair.junior), words(pair.senior)) for pair in pairs[:20]] + short


def test_rouge_equals_rouge_score(samples):
    names = ["rouge1", "rouge2", "rouge3", "rouge4", "rougeL"]
    library = RougeScorer(names, tokenizer=SimpleNamespace(tokenize=str.split))
    for junior, senior in samples:
        expected = library.score(" ".join(senior), " ".join(junior))
        assert overlap.rouge_l(junior, senior) == pytest.approx(expected["rougeL"])
        for n in range(1, min(4, max(len(junior), len(senior))) + 1):
            assert overlap.rouge_n(junior, senior, n) == pytest.approx(expected[f"rouge{n}"])


def test_rouge_s_counts_the_skip_bigrams_of_nltk(samples):
    for junior, senior in samples[:4]:
        own, other = list(skipgrams(junior, 2, 10)), list(skipgrams(senior, 2, 10))
        shared = sum(min(own.count(gram), other.count(gram)) for gram in set(own))
        expected = shared / len(own), shared / len(other)
        assert overlap.rouge_s(junior, senior)[:2] == pytest.approx(expected)


def test_bleu_equals_sacrebleu(samples):
    for junior, senior in samples:
        expected = sacrebleu.sentence_bleu(" ".join(junior), [" ".join(senior)], tokenize="none")
        assert 100 * overlap.bleu(junior, senior) == pytest.approx(expected.score)


def test_word_error_rate_equals_jiwer_with_the_draft_as_reference(samples):
    for junior, senior in samples:
        expected = 100 * jiwer.wer(" ".join(junior), " ".join(senior))
        assert overlap.word_error_rate(junior, senior) == pytest.approx(expected)


def test_meteor_equals_nltk(samples):
    no_synonyms = SimpleNamespace(synsets=lambda word: [])
    for junior, senior in samples:
        expected = single_meteor_score(
            senior, junior, stemmer=SimpleNamespace(stem=stem), wordnet=no_synonyms
        )
        found = meteor(junior, senior, [()] * len(junior), [()] * len(senior))
        assert found == pytest.approx(expected)


class DebianWordNet(WordNetCorpusReader):
    def open(self, file):
        if file == "lexnames":
            return io.StringIO("".join(f"{i} unnamed 0\n" for i in range(45)))
        return super().open(file)

    def map_wn(self, version=None):
        return None

    def _scan_satellites(self):  # slow, and only for naming synsets
        self.satellite_offsets = set()


def test_meteor_with_wordnet_equals_nltk(wordnet, wordnet_folder, monkeypatch):
    monkeypatch.setattr(nltk_data, "path", [str(wordnet_folder)])
    library = DebianWordNet(str(wordnet_folder), omw_reader=object())
    junior, senior = words("a tumor of the belly wall"), words("a neoplasm of the abdomen and hip")
    unstemmed = SimpleNamespace(stem=str)
    expected = single_meteor_score(senior, junior, stemmer=unstemmed, wordnet=library)
    senses = [[wordnet.senses(word) for word in side] for side in (junior, senior)]
    assert meteor(junior, senior, *senses) == pytest.approx(expected)
    # Five words match, in one chunk.
    assert expected == pytest.approx(5 / (0.9 * 7 + 0.1 * 6) * (1 - 0.5 / 5**3))


def test_wordnet_reads_inflections(wordnet):
    assert wordnet.senses("tumors") & wordnet.senses("neoplasm")
    assert wordnet.senses("calculi") & wordnet.senses("concretion")
    assert not wordnet.senses("liver") & wordnet.senses("spleen")


def test_readability():
    text = "The liver has a solitary lesion. There is no abdominal fluid collection."
    expected = textstat.automated_readability_index(" ".join(words(text)))  # it counts full stops
    assert ari(words(text), 1) == pytest.approx(expected)
    assert ari(words(text), 2) == pytest.approx(4.71 * 59 / 12 + 0.5 * 6 - 21.43)
    # solitary, abdominal, collection
    assert smog(words(text), 2) == pytest.approx(1.043 * (3 * 30 / 2) ** 0.5 + 3.1291)


def test_syllables():
    counts = {
        "lobe": 1,
        "stable": 2,
        "masses": 2,
        "enlarged": 2,
        "dilated": 3,
        "12": 1,
        "肺结节": 3,
    }
    assert {word: syllables(word) for word in counts} == counts
