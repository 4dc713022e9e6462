import pytest

from sqator.readers.pairs import read_pairs

HEADER = ",report_id,ground_truth,M2Tr-Generation,1,2,3,4,5,6,7,8"


def read(tmp_path, count):
    path = tmp_path / "errors.csv"
    path.write_text(f"{HEADER}\n0,r1,A mass.,Clear lungs.,,,{count},,,,,\n")
    (row,) = read_pairs(path)
    return row


@pytest.mark.parametrize(
    ("count", "qualified"), [("", True), ("0", True), ("0.0", True), (" 2", False), ("10.0", False)]
)
def test_any_error_makes_the_generated_report_unqualified(tmp_path, count, qualified):
    pair = read(tmp_path, count)
    assert (pair.id, pair.junior, pair.senior) == ("r1", "Clear lungs.", "A mass.")
    assert pair.qualified is qualified


@pytest.mark.parametrize("count", ["-1", "1.5", "nan", "secret"])
def test_a_bad_count_is_skipped_without_showing_it(tmp_path, count):
    reason = read(tmp_path, count).reason
    assert "column 3" in reason
    assert count not in reason
