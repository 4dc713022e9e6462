import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from sqator.cli.main import main
from sqator.errors import InputError
from sqator.review.corrections import read_corrections

LINE = {"sqator_corrections": 1, "id": "a", "junior": "Left.", "senior": "Right.", "qualified": 1}
EDIT = {"junior_range": [0, 4], "senior_range": [0, 5], "level": 2}


def press(page, case, *names):
    page.fill("[name=search]", "")
    page.locator(".row", has_text=f"{case} · 2026").click()
    for name in names:
        page.click(f"[data-name={name}]")


def labels(line):
    return [(edit["level"], edit["category"]) for edit in line["edits"]]


def level(page):
    return page.text_content(".case-heading .badge")


def test_decisions_are_saved_as_labelled_pairs_and_come_back(
    page, opened, saved, export, sheets, capsys
):
    opened(export)
    press(page, "007", "acceptable")
    press(page, "air", "agree")
    press(page, "side", "minor-0")
    page.select_option("[data-name=category-0]", "site")
    press(page, "worded", "error")
    path, lines = saved()
    assert path.name == "corrections.jsonl"
    verdicts = {name: line["qualified"] for name, line in lines.items()}
    assert verdicts == {"007": 1, "air": 0, "side": 0, "worded": 0}
    assert set(labels(lines["007"])) == {(0, None)}
    assert (2, "missed") in labels(lines["air"])
    assert labels(lines["side"]) == [(1, "site"), (0, None)]
    assert "edits" not in lines["worded"]

    assert main(["evaluate", str(path), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["pairs"], figures["skipped"], figures["accuracy"]) == (4, [], 0.5)

    book = sheets(opened(export, decided=read_corrections([path])))
    cases = {row["ID"]: (row["Level"], row["Decided by"]) for row in book["Cases"]}
    assert cases == {
        "air": ("Major", "Reviewer"),
        "worded": ("Significant", "Reviewer"),
        "side": ("Minor", "Reviewer"),
        "007": ("Wording", "Reviewer"),
        "same": ("Unchanged", None),
    }
    assert [row["With a discrepancy"] for row in book["By junior"]] == [1, 2]
    assert page.locator(".row .badge").all_text_contents() == [c[0] for c in cases.values()]
    assert saved()[1] == lines


def test_a_draft_is_in_error_while_any_span_is(page, opened, export):
    opened(export)
    press(page, "side", "harmless-0")
    assert level(page) == "Wording"
    page.click("summary")
    page.click("[data-name=major-1]")
    assert level(page) == "Major"
    expect(page.locator("[data-name=major-1]")).to_be_focused()
    page.click("[data-name=undo]")
    expect(page.locator("#save")).to_be_disabled()
    press(page, "worded", "error", "harmless-0")  # the error is in no span
    assert level(page) == "Significant"


def test_decisions_survive_a_reload_and_no_text_is_stored(page, opened, saved, export):
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    opened(export)
    press(page, "side", "acceptable")
    page.reload()
    assert warnings == ["beforeunload"]
    expect(page.locator("#saved")).to_have_text("Decided: 1 · Not saved: 1")
    stored = page.evaluate("JSON.stringify(localStorage)")
    assert not [word for word in ("side", "kidney", "left", "Resident") if word in stored]
    saved()
    page.reload()
    assert len(warnings) == 1
    expect(page.locator("#saved")).to_have_text("Decided: 1")


def test_a_model_without_levels_gets_none_made_up(page, opened, saved, export, unexplained):
    opened(export, changed=unexplained)
    press(page, "air", "agree")
    assert level(page) == "Significant"
    press(page, "side", "major-0")
    _, lines = saved()
    assert "edits" not in lines["air"]
    assert labels(lines["side"]) == [(2, None), (0, None)]


def test_the_file_stands_when_another_model_flags_more(reviewed, export, tmp_path):
    side = export[4]
    edit = {"junior_range": [54, 60], "senior_range": [55, 67], "level": 1, "category": "nature"}
    line = LINE | {"id": "side", "junior": side.junior, "senior": side.senior, "edits": [edit]}
    (path := tmp_path / "c.jsonl").write_text(json.dumps(line))
    (entry,) = reviewed([side], decided=read_corrections([path])).entries
    assert (entry.error, entry.marks) == (True, [("harmless", None), ("minor", "nature")])


def test_corrections_that_match_nothing_are_listed(reviewed, export, tmp_path):
    (path := tmp_path / "c.jsonl").write_text(f"{json.dumps(LINE)}\n{json.dumps(LINE | {'id': 7})}")
    review = reviewed([replace(export[4], id="7")], decided=read_corrections([path]))
    assert review.entries[0].error
    assert [(row.id, row.reason) for row in review.left_out] == [
        ("a", "no scored report has this id"),
        ("7", "the text has changed since the decision"),
    ]


def test_the_later_of_two_decisions_stands(tmp_path):
    paths = [tmp_path / "first.jsonl", tmp_path / "second.jsonl"]
    paths[0].write_text(json.dumps(LINE))
    paths[1].write_text(json.dumps(LINE | {"qualified": 0}), "utf-8-sig")
    assert [found.qualified for found in read_corrections(paths)] == [False]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"sqator_corrections": 2}, "Upgrade Sqator"),
        ({"id": "a", "junior": "A", "senior": "B"}, "line 1 is not a correction"),
        (LINE | {"edits": [EDIT | {"level": 3}]}, "not a correction"),
        (LINE | {"decisions": [EDIT | {"category": "typo"}]}, "not a correction"),
        ([], "not a correction"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(tmp_path, line, message):
    (path := tmp_path / "c.jsonl").write_text(json.dumps(line))
    with pytest.raises(InputError, match=message):
        read_corrections([path])
