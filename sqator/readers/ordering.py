"""Among the versions of one report, find the last draft before the first final."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any, NamedTuple

from sqator.errors import InputError
from sqator.readers.cells import as_text
from sqator.readers.dates import moment, orders
from sqator.readers.options import DateOrder
from sqator.readers.sections import Parts

_RANKS = {"draft": 0, "final": 1, "later": 2}


class Version(NamedTuple):
    where: str  # with the file
    stage: str | None  # draft, final, later or void; None if only its time or number tells
    parts: Parts
    record: dict[str, Any]
    order: DateOrder | None
    problem: str | None = None

    @property
    def author(self) -> object:
        """报告医生 is the junior beside 审核医生, but alone it is whoever saved the version."""
        return self.record.get("author") or self.record.get("junior_name")


class NoDraft(InputError):
    pass


def choose(versions: Sequence[Version]) -> tuple[list[Version], int, int]:
    """The versions from first to last, and the places of the draft and the final among them."""
    known = next((version.order for version in versions if version.order), None)
    outcomes = [_outcome(versions, order) for order in orders(known)]
    if outcomes[0] != outcomes[-1]:
        raise InputError("its dates can be read in two ways; give --date-order dmy or mdy")
    if isinstance(outcomes[0], str):
        raise InputError(outcomes[0])
    return outcomes[0]


def _outcome(given: Sequence[Version], order: DateOrder) -> tuple[list[Version], int, int] | str:
    keys = _keys(given, order)
    stages = {version.stage for version in given}
    if (len(given) == 1 and "draft" not in stages) or stages <= {"final", "later"}:
        raise NoDraft("it has no draft")
    if None in stages:
        return _by_time(given, keys)
    if "final" not in stages:
        return "it has no final report; if it should, give --final-status or --senior-column"
    ranks = [_RANKS[version.stage or ""] for version in given]
    places = sorted(range(len(given)), key=lambda at: (keys[at], ranks[at]))
    versions = [given[at] for at in places]
    final = next(at for at, version in enumerate(versions) if version.stage == "final")
    drafts = [at for at in range(final) if versions[at].stage == "draft"]
    if not drafts:
        return "its only drafts are later than its final report"
    # The file's order may settle a tie, but only in a file that is in order.
    chosen = places[drafts[-1]], places[final]
    tied = any(
        (keys[at], ranks[at]) == (keys[one], ranks[one]) and given[at].parts != given[one].parts
        for one in chosen
        for at in places
    )
    if tied and any(a > b for a, b in pairwise(ranks)):
        return (
            "nothing tells which of its versions came first; give --time-column or --version-column"
        )
    return versions, drafts[-1], final


def _by_time(given: Sequence[Version], keys: list[Any]) -> tuple[list[Version], int, int] | str:
    """The last version is the final. The draft is the last that someone else saved before it."""
    if len(set(keys)) < len(keys):
        return (
            "nothing tells its draft from its final report; give --drafts FILE, --status-column, "
            "--draft-status and --final-status, --time-column or --version-column"
        )
    versions = [given[at] for at in sorted(range(len(given)), key=keys.__getitem__)]
    final = len(versions) - 1
    if any(v.stage == "final" for v in versions[:final]) or versions[final].stage == "draft":
        return "its times contradict the names of the files; give --drafts FILE"
    authors = [version.author for version in versions]
    others = [at for at in range(final) if authors[at] != authors[final]]
    return versions, others[-1] if others else final - 1, final


def _keys(versions: Sequence[Version], order: DateOrder) -> list[Any]:
    """By time, then by number, as far as every version has them."""
    times = [moment(as_text(version.record.get("time")), order) for version in versions]
    known = [time for time in times if time]
    if not all(time.tzinfo for time in known):
        known = [time.replace(tzinfo=UTC) for time in known]
    numbers = [
        [int(n) for n in re.findall(r"\d{1,18}", as_text(version.record.get("version")))]
        for version in versions
    ]
    return [
        (known[at] if all(times) else datetime.min, tuple(numbers[at]) if all(numbers) else ())
        for at in range(len(versions))
    ]
