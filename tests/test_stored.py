"""What each release stored must open in this one. Never change these fixtures; add a folder."""

import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

from sqator.cli.main import main
from sqator.readers.pairs import read_labelled
from sqator.training.config import load_config
from sqator.training.start import load_start

RELEASES = sorted(Path(__file__).with_name("fixtures").glob("release-*"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def assert_holds(new, old):
    """New fields may appear, and scores and wording may move a little as the lexicon grows."""
    if isinstance(old, dict):
        assert new.keys() >= old.keys()
        for key in old.keys() - {"reason", "finding"}:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, abs=0.05) if isinstance(old, float) else old)


def test_its_model_gives_its_results(release, tmp_path):
    out = tmp_path / "results.jsonl"
    command = ["score", release / "pairs.jsonl", "--model", release / "model", "--out", out]
    assert main(list(map(str, command))) == 0
    assert_holds(lines_of(out), lines_of(release / "results.jsonl"))


def test_its_model_can_be_trained_further(release):
    assert load_start(load_config(encoder=str(release / "model"))).trained


def test_its_corrections_are_read_whole(release, tmp_path):
    path = release / "corrections.jsonl"
    stored, (pairs, skipped) = lines_of(path), read_labelled(path)
    assert not skipped
    assert [(p.id, p.qualified, len(p.edits)) for p in pairs] == [
        (line["id"], line["qualified"], len(line["edits"])) for line in stored
    ]
    assert main(["review", str(path), "--language", "en", "--out", str(tmp_path)]) == 0
    rows = load_workbook(tmp_path / "summary.xlsx")["Cases"].values
    assert sum("Reviewer" in row for row in rows) == len(stored)
