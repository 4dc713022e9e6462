"""Turn rows into pairs. Each row becomes a pair or says why it cannot."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter

from sqator.errors import InputError
from sqator.readers.rows import Row, read_rows
from sqator.records import CATEGORIES, HARMLESS, LEVELS, Edit, Pair, Skipped, why_unusable


class _Edit(BaseModel):
    junior_range: tuple[NonNegativeInt, NonNegativeInt]
    senior_range: tuple[NonNegativeInt, NonNegativeInt]
    level: Annotated[int, Field(ge=0, le=2)] | Literal["harmless", "minor", "major"]
    category: str | None = None


_EDITS = TypeAdapter(list[_Edit])
_LABEL = TypeAdapter(bool)


class Labelled(NamedTuple):
    pairs: list[Pair]
    skipped: list[Skipped]

    def report(self) -> list[Pair]:
        """The pairs, having said what was left out."""
        if self.skipped:
            print(f"Skipped {len(self.skipped)} row(s); the first: {self.skipped[0].reason}")
        return self.pairs


def read_pairs(path: Path, labelled: bool = False) -> Iterator[Pair | Skipped]:
    """Labels are looked at only when asked for, so that a bad one cannot hinder scoring."""
    count, has_reports = 0, False
    for count, row in enumerate(read_rows(path), 1):  # noqa: B007
        has_reports = has_reports or {"junior", "senior"} <= row.values.keys()
        yield _pair(row, labelled)
    if not count:
        raise InputError(f"{path} is empty. Give at least one pair of reports.")
    if not has_reports:
        raise InputError(
            f"{path} has no record with both reports. "
            'Each line must be an object such as {"id": "a1", "junior": "...", "senior": "..."}.'
        )


def read_labelled(path: Path) -> Labelled:
    rows = list(read_pairs(path, labelled=True))
    skipped = [row for row in rows if isinstance(row, Skipped)]
    if len(skipped) == len(rows):
        raise InputError(f"{path} has no labelled pair that can be used; {skipped[0].reason}.")
    return Labelled([row for row in rows if isinstance(row, Pair)], skipped)


def _pair(row: Row, labelled: bool) -> Pair | Skipped:
    values = row.values
    name = values.get("id")
    if name is None or name == "":
        name = f"line {row.line}"
    elif not isinstance(name, str | int) or not str(name).isprintable():
        name = json.dumps(name).strip('"')
    problem = row.problem or why_unusable(values.get("junior"), values.get("senior"))
    if problem is None:
        site, source = (str(values[k]) if values.get(k) else None for k in ("site", "source_id"))
        pair = Pair(name, values["junior"], values["senior"], site=site, source=source)
        try:
            return _with_labels(pair, values) if labelled else pair
        except InputError as error:
            problem = str(error)
    return Skipped(name, f"line {row.line}: {problem}")


def _with_labels(pair: Pair, values: dict[str, Any]) -> Pair:
    try:
        label = values.get("qualified")
        label = label.strip().removesuffix(".0") if isinstance(label, str) else label
        qualified = _LABEL.validate_python(label)
    except ValueError:
        raise InputError("`qualified` must be 1 or 0") from None
    try:
        given = values.get("edits") or []
        listed = _EDITS.validate_python(json.loads(given) if isinstance(given, str) else given)
        edits = tuple(_edit(edit, pair) for edit in listed)
    except ValueError:
        raise InputError(
            "each of `edits` needs ranges within the reports, a level of 0, 1 or 2, "
            "and no category or one of that level"
        ) from None
    return replace(pair, qualified=qualified, edits=edits or None)


def _edit(edit: _Edit, pair: Pair) -> Edit:
    level = edit.level if isinstance(edit.level, int) else LEVELS.index(edit.level)
    (j0, j1), (s0, s1) = edit.junior_range, edit.senior_range
    allowed = CATEGORIES[len(HARMLESS) :] if level else HARMLESS
    if not (j0 <= j1 <= len(pair.junior) and s0 <= s1 <= len(pair.senior)):
        raise ValueError
    if edit.category not in (None, *allowed):
        raise ValueError
    return Edit(edit.junior_range, edit.senior_range, level, edit.category)
