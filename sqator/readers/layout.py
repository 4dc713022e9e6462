"""Decide what a table's rows are, pairs or versions, and which column holds what."""

from dataclasses import dataclass

from sqator.errors import InputError
from sqator.readers.columns import Columns, Unrecognised
from sqator.readers.labels import read_label
from sqator.readers.options import Reading
from sqator.readers.table import Table
from sqator.readers.vocabulary import PARTS, stage

Names = tuple[str, ...]
_TEXT_ROLES = {"junior", "senior", "text"}
_OWN_TEXTS: dict[str, Names] = {"junior": ("junior",), "senior": ("senior",)}
_OWN_KEYS = {"id": "id", "label": "qualified", "site": "site"}


@dataclass(frozen=True)
class Layout:
    texts: dict[str, Names]  # junior and senior, perhaps with an addendum; or text
    fields: dict[str, str]
    side: str | None = None  # whose versions the rows are, if the text column's name says so
    yes: bool | None = True  # what yes or 1 means in the label column
    verbatim: bool = False  # Sqator's own records, whose offsets index the text as given

    @property
    def has_pairs(self) -> bool:
        return "junior" in self.texts

    def describe(self, table: Table) -> str:
        roles = {role: " + ".join(names) for role, names in self.texts.items()}
        roles |= {role: name for role, name in self.fields.items() if name in table.columns}
        shown = "; ".join(f"{role.replace('_', ' ')} = {name}" for role, name in roles.items())
        return f"one row a {'pair' if self.has_pairs else 'version'}; {shown}"


def choose_layout(table: Table, reading: Reading, name: str, side: str | None) -> Layout:
    """`side` says whose versions the table holds, if the user said so."""
    if table.standard:
        return Layout({"text": ("text",)}, {key: key for key in table.columns if key != "text"})
    if not table.columns:
        where, _, problem, _ = table.sample[0]
        raise Unrecognised(f"{name}, {where}: {problem or 'it is empty'}. Correct the file.")
    columns = Columns(table, reading, name, side)
    own = _has_own_keys(columns)
    texts, side = (_OWN_TEXTS, None) if own else _texts(columns, side)
    fields = _fields(columns, reading, has_pairs="junior" in texts)
    if own:
        for role, key in _OWN_KEYS.items():
            # A record far down may have a key that the first ones lack.
            if key != fields.get("grade") and (key in table.columns or role not in fields):
                fields[role] = key
    fields |= {role: names[0] for role, names in columns.named.items() if role not in _TEXT_ROLES}
    label = columns.meanings.get(fields.get("label", ""))
    yes = True if label is None else {"label": True, "fault": False}.get(label.kind)
    return Layout(texts, fields, side, yes, verbatim=own and table.has_records)


def _has_own_keys(columns: Columns) -> bool:
    if not _OWN_TEXTS.keys() <= {*columns.table.columns} or _TEXT_ROLES & columns.named.keys():
        return False
    # They may be the doctors, beside a draft and a final column.
    return not (
        _OWN_TEXTS.keys() <= {*columns.of("person")} and columns.of(*PARTS, test=lambda m: m.side)
    )


def _texts(columns: Columns, given: str | None) -> tuple[dict[str, Names], str | None]:
    draft, final, bare = map(columns.reports, ("draft", "final", None))
    if given or "text" in columns.named:
        sides = {"draft": draft, "final": final}
        return _one_side(columns, sides.get(given or "") or bare or draft or final), None
    sided = [*draft.values(), *final.values()]
    # Beside the findings, 初步诊断 is the referring doctor's diagnosis.
    if bare.keys() - {"impression"} and all(map(columns.is_vague, sided)):
        return _one_side(columns, bare), None
    has_versions = any(_stages(columns, column) > 1 for column in _status(columns))
    # Beside "Preliminary Report", a plain "Report" is the final one, and the other way round.
    if not (draft and final) and bare.keys() == (draft or final).keys() and not has_versions:
        draft, final = draft or bare, final or bare
    if draft and final:
        return _both_sides(columns, draft, final), None
    if bare and sided and not has_versions:
        raise InputError(
            f"{columns.name} has {', '.join([*bare.values(), *sided])}, which make no draft and "
            "final report. Name them with --junior-column and --senior-column. If it holds no "
            "drafts, export the report's versions too."
        )
    side = None if bare else "draft" if draft else "final"
    return _one_side(columns, bare or draft or final), side


def _one_side(columns: Columns, parts: dict[str, str]) -> dict[str, Names]:
    if not parts:
        known = ", ".join(columns.meanings)  # other cells could be a patient's row
        raise Unrecognised(
            f"{columns.name} has no column of report text that Sqator recognises"
            f"{f' (only {known})' if known else ''}. Give one column named junior and one named "
            "senior, or name yours with --junior-column and --senior-column, or with "
            "--text-column if each row is one version."
        )
    return {"text": tuple(parts.values())}


def _both_sides(columns: Columns, draft: dict[str, str], final: dict[str, str]) -> dict[str, Names]:
    named = {"junior", "senior"} <= columns.named.keys()
    if not named and len({(*parts,) == ("impression",) for parts in (draft, final)}) > 1:
        raise InputError(
            f"{columns.name}: {' + '.join(draft.values())} and {' + '.join(final.values())} are "
            "not the same parts of a report. Name the columns to compare with --junior-column "
            "and --senior-column."
        )
    texts = {"junior": (*draft.values(),), "senior": (*final.values(),)}
    later = columns.reports("later")
    return texts | ({"addendum": (*later.values(),)} if later else {})


def _fields(columns: Columns, reading: Reading, has_pairs: bool) -> dict[str, str]:
    found = {
        "id": _ids(columns),
        "junior_name": columns.of("person", test=lambda m: m.side == "draft"),
        "senior_name": columns.of("person", test=lambda m: m.side == "final"),
        "date": columns.of("time", test=lambda m: "exam" in m.words),
        "modality": columns.of("modality"),
        "site": columns.of("site"),
        **_verdicts(columns, reading),
    }
    authors = columns.of("person", test=lambda m: m.side is None)
    times = columns.of("time", test=lambda m: "exam" not in m.words)
    if has_pairs:
        found["date"] += times
        # Beside a named senior, the plain "author" is the junior, and the other way round.
        if bool(found["junior_name"]) != bool(found["senior_name"]):
            found["senior_name" if found["junior_name"] else "junior_name"] += authors
    else:
        times.sort(key=lambda column: -len({*columns.table.texts(column)}))  # a version's own
        found |= {"status": _status(columns), "author": authors, "time": times}
        found["version"] = [c for c in columns.of("version") if c not in found["status"]]
    return {role: names[0] for role, names in found.items() if names}


def _ids(columns: Columns) -> list[str]:
    """The exam's number before the report's or the row's, which each version may have anew."""
    ids = columns.of("id", test=lambda m: m.words & {"exam", "text"})
    ids.sort(key=lambda column: "exam" not in columns.meanings[column].words)
    return columns.of("accession") + ids + columns.of("id", test=lambda m: m.side is None)


def _status(columns: Columns) -> list[str]:
    """The columns that tell most stages apart come first."""
    if named := columns.named.get("status"):
        return [*named]
    found = columns.of("status", test=lambda m: "exam" not in m.words)
    # An exam's status may be "Completed" beside every version.
    found += [c for c in columns.of("status", "version") if _stages(columns, c) > 1]
    return sorted(found, key=lambda column: -_stages(columns, column))


def _stages(columns: Columns, column: str) -> int:
    return len({stage(text) for text in {*columns.table.texts(column)}} - {None, "void"})


def _verdicts(columns: Columns, reading: Reading) -> dict[str, list[str]]:
    def are_labels(column: str, yes: bool | None) -> bool:
        """In a column of 1 to 4, the 1 is no yes."""
        labels = [read_label(text, yes) for text in columns.table.texts(column)]
        return None not in labels or (False in labels and labels.count(None) * 2 <= len(labels))

    asked = columns.of("label", "fault")
    labels = [column for column in asked if are_labels(column, True)]
    labels += [column for column in columns.of("grade", "remark") if are_labels(column, None)]
    grades = [column for column in columns.of("grade") + asked if column not in labels]
    grades.sort(key=lambda column: not any(len(x) < 8 for x in columns.table.texts(column)))
    if reading.qualified_grades:
        return {"label": [], "grade": grades + labels}
    return {"label": labels, "grade": grades}
