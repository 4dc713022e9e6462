"""Decide what a table's rows are, pairs or versions, and which column holds what."""

from dataclasses import dataclass

from sqator.errors import InputError
from sqator.readers.columns import TEXT_ROLES, Columns, Unrecognised
from sqator.readers.fields import find_fields, has_stages
from sqator.readers.options import Reading
from sqator.readers.table import Table
from sqator.readers.vocabulary import PARTS, meaning

Names = tuple[str, ...]
_OWN_TEXTS: dict[str, Names] = {"junior": ("junior",), "senior": ("senior",)}
_OWN_KEYS = {"id": "id", "label": "qualified", "site": "site"}


@dataclass(frozen=True)
class Layout:
    texts: dict[str, Names]  # junior and senior, perhaps with an addendum; or text
    fields: dict[str, str]
    side: str | None = None  # whose versions the rows are, if the text column's name says so
    yes: bool = True  # what yes or 1 means in the label column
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
    fields = find_fields(columns, reading, has_pairs="junior" in texts)
    if own:
        for role, key in _OWN_KEYS.items():
            # A record far down may have a key that the first ones lack.
            is_free = key != fields.get("grade") and role not in columns.named
            if is_free and (key in table.columns or role not in fields):
                fields[role] = key
    label = meaning(fields.get("label", ""))
    yes = not (label and label.kind == "fault")
    return Layout(texts, fields, side, yes, verbatim=own and table.has_records)


def _has_own_keys(columns: Columns) -> bool:
    if not _OWN_TEXTS.keys() <= {*columns.table.columns} or TEXT_ROLES & columns.named.keys():
        return False
    # They may be the doctors, beside a draft and a final column.
    return not (
        _OWN_TEXTS.keys() <= {*columns.of("person")} and columns.of(*PARTS, test=lambda m: m.side)
    )


def _texts(columns: Columns, given: str | None) -> tuple[dict[str, Names], str | None]:
    if given or "text" in columns.named:
        sides = (None,) if "text" in columns.named else (given, None, "draft", "final")
        return _one_side(columns, next(filter(None, map(columns.reports, sides)), {})), None
    draft, final = columns.reports("draft"), columns.reports("final")
    sided = [*draft.values(), *final.values()]
    if draft and final and not all(map(columns.is_vague, sided)):
        return _both_sides(columns, draft, final), None
    bare = columns.reports(None)
    if sided and len(bare) == 1 and all(map(columns.is_vague, bare.values())):
        bare = {}  # "Notes", say
    has_versions = has_stages(columns)
    # Beside "Preliminary Report", a plain "Report" is the final one, and the other way round.
    if sided and not ((draft and final) or has_versions) and bare.keys() == (draft or final).keys():
        return _both_sides(columns, draft or bare, final or bare), None
    # Beside the findings, 初步诊断 is the referring doctor's diagnosis.
    if bare.keys() - {"impression"} and all(map(columns.is_vague, sided)):
        return _one_side(columns, bare), None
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
    if {*draft.values()} == {*final.values()}:
        raise InputError("--junior-column and --senior-column name the same column. Change one.")
    if not named and "text" in draft and "text" in final and len(draft) != len(final):
        # Beside two whole reports, a lone 审核意见 or "Final Diagnosis" is part of neither.
        draft, final = (
            {
                part: column
                for part, column in parts.items()
                if part == "text" or not (columns.is_vague(column) or columns.is_opinion(column))
            }
            for parts in (draft, final)
        )
    if not named and not _are_alike(columns, draft, final):
        raise InputError(
            f"{columns.name}: {' + '.join(draft.values())} and {' + '.join(final.values())} may "
            "not be the same parts of a report. Name the columns to compare with --junior-column "
            "and --senior-column."
        )
    texts = {"junior": (*draft.values(),), "senior": (*final.values(),)}
    later = columns.reports("later")
    return texts | ({"addendum": (*later.values(),)} if later else {})


def _are_alike(columns: Columns, draft: dict[str, str], final: dict[str, str]) -> bool:
    if "text" in draft and "text" in final:
        # Beside whole reports, 初步诊断 and 最终诊断 may be the ward's.
        found = columns.meanings.get(draft.get("impression", ""))
        is_wards = found and {"vague", "early"} <= found.words and "opinion" not in found.words
        return draft.keys() == final.keys() and not is_wards
    return ((*draft,) == ("impression",)) == ((*final,) == ("impression",))
