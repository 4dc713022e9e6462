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


@pytest.mark.parametrize(
    ("addition", "certain"),
    [
        ("I disagree with the above.", True),
        ("不同意上述诊断。", True),
        ("I agree, and add a right renal stone.", True),
        ("修正诊断：右肾结石。", True),
        ("I agree with the report of a liver cyst.", False),
        ("I do not disagree with the above.", False),
        ("Addendum: The liver cyst was discussed with the referring team.", False),
        ("同意上述诊断。", False),
    ],
)
def test_an_addendum_that_overrules_the_draft_is_certain(addition, certain):
    junior = "IMPRESSION: Liver cyst."
    senior = f"{junior}\n{addition}"
    evidence = gather(Lexicon.load(), junior, senior, find_spans(junior, senior))
    assert any(found.certain for found in evidence) == certain


@pytest.mark.parametrize(
    ("junior", "senior", "certain"),
    [
        ("Renal stone and ureteral stricture.", "Renal stricture and ureteral stone.", True),
        (
            "Mild ascites.\nIMPRESSION: Cirrhosis.",
            "Mild ascites.\nIMPRESSION: Cirrhosis. Massive ascites.",
            True,
        ),
        ("L4 spondylolysis.", "L4 spondylosis.", True),
        ("结节强化均匀。", "结节强化不均匀。", True),
        ("Old rib fracture.", "Old rib fracture.\nSecond read: the fracture is acute.", True),
        ("A cyst of .6 cm.", "A cyst of 6 mm.", False),
        ("A cyst. Call ext. 1200.", "A cyst. Call ext. 3400.", False),
        ("Renal stone and ureteral stricture.", "Ureteral stricture and renal stone.", False),
        ("所见：肝大。\n印象：肝大。", "所见：肝大。\n印象：肝大。胆囊息肉。", True),
        (
            "所见：肝大。胆囊息肉。\n印象：肝大。",
            "所见：肝大。胆囊息肉。\n印象：肝大。胆囊息肉。",
            False,
        ),
    ],
)
def test_what_is_flagged_whatever_the_model_says(junior, senior, certain):
    evidence = gather(Lexicon.load(), junior, senior, find_spans(junior, senior))
    assert any(found.certain for found in evidence) == certain
