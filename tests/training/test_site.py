"""Getting the starter ready for a site's own labels and terms."""

from sqator.records import Pair
from sqator.scoring.methods import make_method
from sqator.training.config import load_config
from sqator.training.data import Split
from sqator.training.run import make_job
from sqator.training.site import disputed_rulings
from sqator.training.start import load_start
from sqator.training.targets import UNKNOWN

RESIZED = "A 5 mm hepatic cyst.", "A 15 mm hepatic cyst."
SWAPPED = "Left renal stone.", "Right renal stone."
NORMAL = "Renal stone.", "Renal stone. The spleen is normal."
ATTESTED = "Renal stone.", "Renal stone. I have reviewed the images and agree."


def labelled(*rows):
    return [Pair(None, *texts, bool(label)) for texts, label in rows for _ in range(5)]


def test_labels_can_dispute_the_facts_but_not_on_sides_or_attestations():
    usual = labelled((RESIZED, 0), (SWAPPED, 0), (NORMAL, 1), (ATTESTED, 1))
    contrary = labelled((RESIZED, 1), (SWAPPED, 1), (NORMAL, 0), (ATTESTED, 0))
    assert disputed_rulings(usual, "") == set()
    assert disputed_rulings(contrary, "") == {"size", "normal"}


def test_a_disputed_span_is_put_to_the_network():
    job = make_job(load_start(load_config()), Split(labelled((NORMAL, 0), (ATTESTED, 1)), []))
    assert [example.harmless.tolist() for example in job.training] == [[0]] * 5


def test_blame_falls_on_the_error_if_there_is_one_and_else_on_every_span():
    junior = "Left pneumothorax. The heart is hard to assess on this film."
    reworded = "The heart cannot be judged well on this film."
    pairs = [
        Pair(1, junior, f"Right pneumothorax. {reworded}", False),
        Pair(2, junior, f"Left pneumothorax. {reworded}", False),
    ]
    found, unexplained = make_job(load_start(load_config()), Split(pairs, [])).training
    assert found.harmless.tolist() == [0, UNKNOWN]
    assert unexplained.harmless.tolist() == [0]


def test_a_sites_terms_reach_the_comparison(tmp_path):
    (tmp_path / "terms.txt").write_text("[compound]\npleura + gas: zorblat\n")
    units = []
    for terms in None, tmp_path / "terms.txt":
        start = load_start(load_config(terms=terms))
        method = make_method(start.settings, start.tokenizer, start.terms)
        units.append(len(method.prepare("Left zorblat.", "Left pneumothorax.").units))
    assert units == [1, 0]
