"""Whether a draft was judged qualified, from a label or from a site's own grade."""

import re
import unicodedata

from sqator.errors import InputError
from sqator.readers.cells import as_text, is_blank
from sqator.readers.vocabulary import VALUES, by_word, fold

_LABELS = by_word(VALUES["labels"])
_NUMBER = r"\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})(?:(?:-|~|–|\.\.)({_NUMBER}))?")


def read_label(value: object, yes: bool | None = True) -> bool | None:
    """`yes` is what a yes or 1 means in this column, if that is known."""
    text = as_text(value).strip().removesuffix(".0")
    word = _LABELS.get(text if re.search(r"\d", text) and text.isascii() else fold(text) or text)
    if word in ("qualified", "unqualified"):
        return word == "qualified"
    return None if word is None or yes is None else (word == "yes") == yes


class Grades:
    """The grades that count as qualified. Any other grade of the same sort does not."""

    def __init__(self, listed: str) -> None:
        items = [grade for item in re.split("[,，、;]", listed) if (grade := _bare(item))]
        ranges = [match for item in items if (match := _RANGE.fullmatch(item))]
        self._ranges = [sorted([float(m[1]), float(m[2] or m[1])]) for m in ranges]
        self._words = {item for item in items if not _RANGE.fullmatch(item)}
        if not items or any(re.search("[<>=≥≤]", word) for word in self._words):
            raise InputError("--qualified-grades takes a list or range, such as 甲,乙 or 90-100.")

    def qualify(self, value: object) -> bool | None:
        grade = _bare(as_text(value))
        if grade in self._words:
            return True
        if number := re.fullmatch(rf"({_NUMBER})[ab]?", grade):  # RADPEER has 2a and 2b
            return any(low <= float(number[1]) <= high for low, high in self._ranges)
        return None if is_blank(grade) or not self._words else False


def _bare(grade: str) -> str:
    grade = "".join(unicodedata.normalize("NFKC", grade).casefold().split())
    return re.sub("^grade|[级級等分类類%]$", "", grade)
