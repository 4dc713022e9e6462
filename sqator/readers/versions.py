"""Pair rows that each hold one version of a report, and account for the rows left over."""

from collections.abc import Iterator
from typing import Any

from sqator.errors import InputError
from sqator.readers.cells import as_id
from sqator.readers.ordering import NoDraft, Version, choose
from sqator.readers.record import skip, to_pair
from sqator.readers.sections import join
from sqator.records import Pair, Skipped

_NO_DRAFTS = (
    "no draft, only one version of each report or only final ones. Ask for an export of the "
    "report's history or audit trail, or keep the preliminary HL7 or FHIR messages. If the "
    "drafts are in another file, add --drafts FILE; if in a column, give --junior-column and "
    "--senior-column; if in other rows, give --id-column."
)


class Versions:
    def __init__(self, labelled: bool, unused: list[Skipped], amendments: list[Pair]) -> None:
        self._labelled, self._unused, self._amendments = labelled, unused, amendments
        self._by_id: dict[str, list[Version]] = {}
        self._files: dict[str, None] = {}

    def add(self, version: Version, file: str) -> None:
        self._files[file] = None
        if name := as_id(version.record.get("id")):
            self._by_id.setdefault(name, []).append(version)
        else:
            self._leave(version, version.problem or "it has no id")

    def pairs(self, required: bool) -> Iterator[Pair | Skipped]:
        """One for each id. If a pair is `required` and there is none, the files are refused."""
        rows: list[Pair | Skipped] = []
        failures: list[tuple[Version, InputError]] = []
        for name, versions in self._by_id.items():
            try:
                rows.append(self._pair(versions))
            except InputError as error:
                failures.append((versions[0], error))
                rows.append(skip(name, versions[0].where, error))
                for version in versions[1:]:
                    self._leave(version, "another version of a report that could not be paired")
        if required and self._files and len(failures) == len(rows):
            raise self._refusal(failures)
        return iter(rows)

    def _pair(self, given: list[Version]) -> Pair | Skipped:
        """Nothing is listed until the pair is certain, so that no row is listed twice."""
        usable = [v for v in given if v.stage != "void" and not (v.problem and v.stage is None)]
        try:
            if not usable:
                raise InputError("it was cancelled, or is not yet reported")
            versions, draft_at, final_at = choose(_distinct(usable))
        except InputError:
            if problem := next(filter(None, (version.problem for version in given)), None):
                raise InputError(problem) from None
            raise
        draft, final = versions[draft_at], versions[final_at]
        if problem := draft.problem or final.problem:
            raise InputError(problem)
        pair = to_pair(_record(draft, final, versions), draft.where, self._labelled)
        if isinstance(pair, Skipped):
            self._leave(final, "the final version of a pair that was skipped")
        places = {id(version): at for at, version in enumerate(versions)}
        for version in given:
            at = places.get(id(version))
            if at not in (draft_at, final_at):
                self._account_for(version, at, draft_at, final_at, final)
        return pair

    def _account_for(
        self, version: Version, at: int | None, draft_at: int, final_at: int, final: Version
    ) -> None:
        if version.problem or version.stage == "void":
            self._leave(version, version.problem or "it was cancelled, or is not yet reported")
        elif at is None:
            self._leave(version, "a duplicate")
        elif at < final_at:
            self._leave(version, "an earlier draft" if at < draft_at else "a version in between")
        elif version.stage == "draft":
            self._leave(version, "a draft saved after the final report")
        elif version.parts == final.parts:
            self._leave(version, "it repeats the final report")
        else:
            try:
                amended = to_pair(_record(final, version, []), version.where)
            except InputError as error:
                amended = Skipped(None, str(error))
            if isinstance(amended, Pair):
                self._amendments.append(amended)
            else:
                self._leave(version, "a later correction that is blank, damaged or too long")

    def _leave(self, version: Version, reason: str) -> None:
        self._unused.append(skip(version.record.get("id"), version.where, reason))

    def _refusal(self, failures: list[tuple[Version, InputError]]) -> InputError:
        files = list(self._files)
        named = " and ".join(files) if len(files) < 3 else f"{files[0]} and the other files"
        for version, error in failures:
            if not isinstance(error, NoDraft):
                return InputError(f"No report could be paired. {version.where}: {error}.")
        if not failures:
            return InputError(f"No row of {named} has an id. Name its column with --id-column.")
        return InputError(f"{named} {'hold' if files[1:] else 'holds'} {_NO_DRAFTS}")


def _distinct(versions: list[Version]) -> list[Version]:
    """Without rows that were exported or sent twice."""
    seen: dict[str, Version] = {}
    for version in versions:
        when = [version.record.get(key) for key in ("time", "version")]
        # Two files with no other sign of which is which are not copies, though their text agrees.
        place = version.where if version.stage is None and not any(when) else None
        seen.setdefault(repr((version.stage, version.parts, when, place)), version)
    return list(seen.values())


def _record(draft: Version, final: Version, others: list[Version]) -> dict[str, Any]:
    """A label or a name may be on any one of the rows."""
    record: dict[str, Any] = {}
    for version in (*others, draft, final):
        record |= {key: value for key, value in version.record.items() if value not in (None, "")}
    junior = draft.record.get("junior_name") or draft.author or record.get("junior_name")
    signer = final.record.get("author") or (final.author if final.author != junior else None)
    record |= {"junior_name": junior, "senior_name": record.get("senior_name") or signer}
    record["junior"], record["senior"] = join(draft.parts, final.parts)
    return record | {"id": as_id(record["id"])}
