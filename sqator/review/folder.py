"""Write a review into a folder that may also hold an earlier review and the user's own files."""

import hashlib
import re
import shutil
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import quote

from sqator.errors import InputError
from sqator.files import replacing
from sqator.review import pages
from sqator.review.content import Review
from sqator.review.rates import GROUPS, grouped
from sqator.review.workbook import write_workbook

INDEX, WORKBOOK, DOCTORS = "index.html", "summary.xlsx", "doctors"


def check_destination(folder: Path) -> None:
    """Refuse, before any long work, a place where a review would destroy something else."""
    for path in folder, folder / DOCTORS:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is not a folder. Give --out another name.")
    for path in folder / INDEX, folder / WORKBOOK:
        if path.exists() and not _is_ours(folder / INDEX):
            raise _in_the_way(path)


def write_review(review: Review, folder: Path) -> None:
    """Nothing is put in place until all is written."""
    check_destination(folder)
    try:
        _write_all(review, folder)
    except PermissionError:
        raise InputError(
            f"Cannot write to {folder}. Close {WORKBOOK} if it is open, or give another --out."
        ) from None


def _write_all(review: Review, folder: Path) -> None:
    with (
        nullcontext(folder) if folder.exists() else replacing(folder) as place,
        replacing(place / INDEX) as index,
        replacing(place / DOCTORS) as doctors,
        # The first to be put in place, since Windows refuses while Excel has the old one open.
        replacing(place / WORKBOOK) as workbook,
    ):
        _keep_other_files(place / DOCTORS, doctors)
        links = _write_doctors(review, doctors)
        _write_page(index, pages.index_page(review, INDEX, links))
        write_workbook(review, workbook)


def page_name(doctor: str) -> str:
    """The digest keeps apart names that differ in case or punctuation, and defuses CON or NUL."""
    readable = "-".join(re.findall(r"\w+", doctor))[:40]
    digest = hashlib.sha256(doctor.encode(errors="replace")).hexdigest()[:8]
    return f"{readable or 'doctor'}-{digest}.html"


def _write_doctors(review: Review, folder: Path) -> dict[str, str]:
    links = {}
    for doctor, entries in grouped(review.entries, GROUPS["junior"]).items():
        if doctor:
            name = page_name(doctor)
            if (folder / name).exists():
                raise _in_the_way(Path(DOCTORS, name))
            _write_page(folder / name, pages.doctor_page(review, name, doctor, entries))
            links[doctor] = f"{DOCTORS}/{quote(name)}"
    return links


def _keep_other_files(old: Path, new: Path) -> None:
    def ours(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder) == old and _is_ours(old / name)]

    if old.exists():
        shutil.copytree(old, new, symlinks=True, ignore=ours)
    else:
        new.mkdir()


def _is_ours(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open(encoding="utf-8", errors="replace") as file:
        return pages.signature(page.name) in file.read(500)


def _write_page(path: Path, page: str) -> None:
    path.write_bytes(page.encode(errors="replace"))


def _in_the_way(path: Path) -> InputError:
    return InputError(f"{path} is not from an earlier review. Move it, or give another --out.")
