import pytest

from sqator.facts.evidence import Lexicon, gather
from sqator.text.spans import find_spans


def differences(addition):
    junior = "IMPRESSION: No fracture."
    senior = f"{junior}\n{addition}"
    evidence = gather(Lexicon.load(), junior, senior, find_spans(junior, senior))
    return [difference.category for found in evidence for difference in found.differences]


@pytest.mark.parametrize(
    "signature",
    [
        "Dictated by: A. Stone, M.D. (Resident)",
        "Attending radiologist: Hand, Mary",
        "Rose Long, MD",
        "报告医师：李左 审核医师：石小强",
    ],
)
def test_a_name_is_no_finding(signature):
    assert differences(signature) == []


@pytest.mark.parametrize(
    "addendum",
    [
        "Discussed with Dr. Stone. Pneumothorax is present.",
        "Discussed with Dr. Stone, Pneumothorax on the left.",
        "Attending: Small left pneumothorax.",
        "Attending: Pneumothorax.",
        "审核医师：左侧少量气胸。",
        "审核医师：有气胸。",
    ],
)
def test_a_finding_beside_a_signature_still_counts(addendum):
    assert "missed" in differences(addendum)
