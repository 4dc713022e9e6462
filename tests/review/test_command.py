import csv
import json
import subprocess
import sys

import pytest

from sqator.cli.main import main

PAIR = {"id": "01", "junior": "Left renal stone.", "senior": "Right renal stone."}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "export.csv").open("w", encoding="utf-8", newline="") as file:
        heading = ["Accession", "Patient Name", "Resident", "Preliminary Report", "Final Report"]
        rows = [["01", "Patient Zed", "Resident A", PAIR["junior"], PAIR["senior"]]]
        csv.writer(file).writerows([heading, *rows, ["02", "Patient Zed", "", "", "Normal."]])
    correction = PAIR | {"sqator_corrections": 1, "qualified": 1}
    (tmp_path / "corrections.jsonl").write_text(json.dumps(correction))
    return tmp_path


def test_an_export_becomes_a_review_without_its_other_columns(files, sheets, capsys):
    assert main(["review", "export.csv", "--out", ".", "--label-next", "3"]) == 0
    printed = capsys.readouterr().out
    assert "Reports: 1 (1 major)." in printed
    assert "Could not be scored: 1" in printed
    assert "side: Left → Right" in printed.partition("worth labelling")[2]
    assert "unqualified" not in printed.lower()
    pages = [path.read_text("utf-8") for path in files.rglob("*.html")]
    assert len(pages) == 2
    assert "Patient Zed" not in "".join(pages) + str(sheets(files))


@pytest.mark.parametrize(
    "given",
    [
        ["export.csv", "--corrections", "corrections.jsonl"],
        ["corrections.jsonl", "export.csv"],
        ["corrections.jsonl"],
    ],
)
def test_corrections_are_applied_however_they_are_given(files, sheets, given):
    assert main(["review", *given, "--out", "out"]) == 0
    (case,) = sheets(files / "out")["Cases"]
    assert (case["Level"], case["Decided by"], case["Site's grade"]) == (
        "Wording",
        "Reviewer",
        None,
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--pacs-url", "javascript://%0Aalert({id})"], "--pacs-url"),
        (["--pacs-url", " data:text/html,{id}"], "--pacs-url"),
        (["--pacs-url", "https://pacs.example/"], "{id}"),
        (["--label-next", "0"], "1 or more"),
        (["--corrections", "export.csv"], "not a correction"),
        (["--corrections", "absent.jsonl"], "Check the path"),
        (["--out", "export.csv"], "not a folder"),
    ],
)
def test_bad_options_write_nothing(files, capsys, options, message):
    assert main(["review", "export.csv", "--out", "out", *options]) == 2
    assert message in capsys.readouterr().err
    assert not (files / "out").exists()


def test_a_file_with_no_usable_pair_is_refused(files, capsys):
    (files / "blank.jsonl").write_text(json.dumps(PAIR | {"junior": " "}))
    assert main(["review", "blank.jsonl", "--out", "out"]) == 2
    assert "draft" in capsys.readouterr().err
    assert not (files / "out").exists()


def test_the_scoring_install_is_enough(files):
    script = (
        "import sys; from sqator.cli.main import main;"
        "assert not main(['review', 'export.csv', '--out', 'out']);"
        "assert not {'pandas', 'matplotlib', 'torch', 'ray', 'openpyxl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
