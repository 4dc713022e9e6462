"""The way into this package: the pairs of one or more files."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sqator.errors import InputError
from sqator.readers import radevalx
from sqator.readers.cells import as_id
from sqator.readers.columns import Unrecognised
from sqator.readers.fields import Fields
from sqator.readers.formats.detect import read_tables
from sqator.readers.layout import choose_layout
from sqator.readers.options import AUTOMATIC, Reading
from sqator.readers.ordering import Version
from sqator.readers.record import is_correction, skip, to_pair
from sqator.readers.sections import join
from sqator.readers.table import Row, Table
from sqator.readers.versions import Versions
from sqator.readers.vocabulary import side_in
from sqator.records import Pair, Skipped


class Source:
    """Rows that hold a pair stream. Rows that hold one version are paired after the last file."""

    def __init__(
        self,
        paths: Sequence[Path],
        labelled: bool = False,
        reading: Reading = AUTOMATIC,
        tell: Callable[[str], None] | None = None,
    ) -> None:
        """`tell` is given a line on how each table is read."""
        drafts = reading.drafts
        self.paths = [file for path in paths for file in _files(Path(path))]
        self._drafts = {file.resolve() for file in _files(drafts)} if drafts else set()
        self.paths += sorted(self._drafts - {path.resolve() for path in self.paths if drafts})
        self._labelled, self._reading, self._tell = labelled, reading, tell
        self._noted: set[str] = set()
        self._untold: list[str] = []
        # These are complete once the pairs have been read.
        self.unused: list[Skipped] = []  # rows that are in no result, such as an earlier draft
        self.amendments: list[Pair] = []  # a final report and its later correction
        self.corrections: list[Pair] = []  # those of the pairs that a reviewer labelled in the page

    def __iter__(self) -> Iterator[Pair | Skipped]:
        self.unused, self.amendments, self.corrections = [], [], []
        for row in self._rows():
            # Not before there is a pair, so that a refusal is the only message.
            while self._untold and isinstance(row, Pair) and self._tell:
                self._tell(self._untold.pop(0))
            yield row

    def _rows(self) -> Iterator[Pair | Skipped]:
        versions, has_pairs = Versions(self._labelled, self.unused, self.amendments), False
        for path in self.paths:
            for table, fields in self._tables(path):
                rows = self._cases(table, path)
                if fields.layout.has_pairs:
                    has_pairs = True
                    yield from (self._pair(row, fields, path) for row in rows)
                else:
                    for version in self._versions(rows, table, fields, path):
                        versions.add(version, str(path))
        yield from versions.pairs(required=not has_pairs)

    def _tables(self, path: Path) -> Iterator[tuple[Table, Fields]]:
        """Those with reports. A cover sheet or a legend beside them is only listed."""
        refusals: list[InputError] = []
        used = False
        for table in read_tables(path, self._reading):
            if not table.sample:
                continue
            name = f"{path}, sheet {table.sheet}" if table.sheet else str(path)
            is_correction(table.sample[0].values, name)  # a later format may have other keys
            table = radevalx.as_pairs(table) if radevalx.is_radevalx(table.columns) else table
            try:
                layout = choose_layout(table, self._reading, name, self._stated_side(path))
            except Unrecognised as error:
                refusals.append(error)
                self.unused.append(Skipped(table.sheet or None, f"{name}: no report text found"))
                continue
            fields, used = Fields(table, layout, self._reading), True
            self._announce(name, table, fields)
            yield table, fields
        if not used:
            empty = InputError(f"{path} is empty of reports. Give at least one pair of reports.")
            raise refusals[0] if refusals else empty

    def _announce(self, name: str, table: Table, fields: Fields) -> None:
        layout = fields.layout
        only_grades = "grade" in layout.fields and not table.texts(layout.fields.get("label", ""))
        if self._labelled and only_grades and not self._reading.qualified_grades:
            raise InputError(
                f"{name}: {layout.fields['grade']} holds grades, and sites differ on which "
                "are good. Say which pass, as in --qualified-grades 甲,乙 or 1-2 or 90-100."
            )
        self._note(name, table.standard or layout.describe(table))
        if fields.dates_unclear:
            self._note(name, "dates such as 03/04/2026 need --date-order dmy or mdy")

    def _note(self, name: str, note: str) -> None:
        """Once, however many files are alike."""
        if note not in self._noted:
            self._noted.add(note)
            self._untold.append(f"{name}: {note}")

    def _cases(self, table: Table, path: Path) -> Iterator[Row]:
        for row in table.rows:
            if row.aside:
                self.unused.append(skip(None, f"{path}, {row.where}", row.problem))
            else:
                yield row

    def _pair(self, row: Row, fields: Fields, path: Path) -> Pair | Skipped:
        record, corrected = fields.record(row), is_correction(row.values, str(path))
        junior, senior = fields.parts(row, "junior"), fields.parts(row, "senior")
        try:
            if row.problem:
                raise InputError(row.problem)
            as_given = fields.layout.verbatim or (record["edits"] and len(junior + senior) == 2)
            record["junior"], record["senior"] = (
                junior + senior if as_given else join(junior, senior)
            )
            later = join(fields.parts(row, "addendum"), [])[0]
        except InputError as error:
            return skip(record.get("id"), row.where, error)
        pair = to_pair(record, row.where, self._labelled)
        if isinstance(pair, Pair) and corrected:
            self.corrections.append(pair)
        if isinstance(pair, Pair) and later.strip():
            amended = f"{pair.senior}\n{later}"
            self.amendments.append(Pair(pair.id, pair.senior, amended, case=pair.case))
        return pair

    def _versions(
        self, rows: Iterator[Row], table: Table, fields: Fields, path: Path
    ) -> Iterator[Version]:
        status = fields.layout.fields.get("status", "")
        has_status = any(map(fields.stage, table.texts(status)))
        stated = self._stated_side(path)
        side = stated or (None if has_status else self._named_side(table, fields, path))
        if side:
            self._note(f"{path} {table.sheet}".strip(), f"it holds the {side}s")
        for row in rows:
            record, problem = fields.record(row), row.problem
            stage = fields.stage(record.get("status")) if has_status else None
            # Among the finals, a status still tells the later corrections.
            stage = stage if stage in ("later", "void") and side != "draft" else side or stage
            if has_status and stage is None:
                problem = problem or (
                    "its status is unknown; name it with --draft-status, --final-status or "
                    "--amended-status"
                )
            parts = fields.parts(row, "text")
            yield Version(f"{path}, {row.where}", stage, parts, record, fields.order, problem)

    def _stated_side(self, path: Path) -> str | None:
        if not self._drafts:
            return None
        return "draft" if path.resolve() in self._drafts else "final"

    def _named_side(self, table: Table, fields: Fields, path: Path) -> str | None:
        """By the name of the column, sheet or file, unless ids repeat: then it holds both."""
        ids = [as_id(text) for text in table.texts(fields.layout.fields.get("id", ""))]
        if len(set(ids)) < 0.9 * len(ids):
            return None
        side = fields.layout.side or side_in(table.sheet) or side_in(path.stem)
        return side if side != "later" else None


def to_stderr(line: str) -> None:
    print(f"Reading {line}", file=sys.stderr)


def _files(path: Path) -> list[Path]:
    """A folder stands for its files: an interface engine saves each message in its own."""
    if not path.is_dir():
        return [path]
    files = [
        f for f in sorted(path.iterdir()) if f.is_file() and not f.name.startswith((".", "~$"))
    ]
    if not files:
        raise InputError(f"The folder {path} is empty. Give at least one pair of reports.")
    return files
