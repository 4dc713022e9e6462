import pytest

from sqator.errors import InputError
from sqator.readers.radevalx import is_radevalx, to_record

ROW = {"report_id": "r1", "ground_truth": "A mass.", "m2tr-generation": "Clear lungs."}
ROW |= dict.fromkeys("12345678", "")


def test_the_header_is_recognised():
    assert is_radevalx(["", *ROW])
    assert not is_radevalx(list(ROW)[:-1])


@pytest.mark.parametrize(
    ("count", "qualified"), [("", True), ("0", True), ("0.0", True), (" 2", False), ("10.0", False)]
)
def test_any_error_makes_the_generated_report_unqualified(count, qualified):
    expected = {"id": "r1", "junior": "Clear lungs.", "senior": "A mass.", "qualified": qualified}
    assert to_record(ROW | {"8": count}) == expected


@pytest.mark.parametrize("count", ["-1", "1.5", "nan", "secret"])
def test_a_bad_count_is_refused_without_showing_it(count):
    with pytest.raises(InputError, match="column 3") as caught:
        to_record(ROW | {"1": "1", "3": count})
    assert count not in str(caught.value)
