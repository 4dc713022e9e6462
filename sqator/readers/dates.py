"""Dates and times in the spellings of databases, spreadsheets, HL7 and people."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqator.readers.options import DateOrder

_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{2}")
_COMPACT = re.compile(r"((?:19|20)\d{6})((?:\d\d){0,3}(?:\.\d+)?)([+-]\d{4})?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.]+(Z|[+-][\d:]+)?)?")
_RESPELLINGS = (
    (r"[年月]\s*", "-"),
    (r"[日号]", " "),
    (r"[时点分](?=\d)", ":"),
    (r"[分秒]", ""),
    (r"上午\s*([\d:]+)", r"\1 AM"),
    (r"下午\s*([\d:]+)", r"\1 PM"),
    (r"^(\d+)\.(\d+)\.(\d+)", r"\1/\2/\3"),
    (r" (\d\d?)\.(\d\d)\.(\d\d)", r" \1:\2:\3"),  # Oracle's
)
_EXCEL_EPOCH = datetime(1899, 12, 30)


def day(text: str, order: DateOrder | None) -> str | None:
    """As YYYY-MM-DD. None unless there is only one way to read it."""
    days = {time.date().isoformat() for o in orders(order) if (time := moment(text, o))}
    return days.pop() if len(days) == 1 else None


def orders(order: DateOrder | None) -> tuple[DateOrder, ...]:
    return (order,) if order else ("dmy", "mdy")


def possible_orders(texts: Iterable[str]) -> list[DateOrder] | None:
    """The orders that fit all these dates, or None if no date begins with a day and month."""
    found = [match for text in texts if (match := _DAY_AND_MONTH.match(text.strip()))]
    months: dict[DateOrder, int] = {"dmy": 2, "mdy": 1}
    fitting = [order for order, at in months.items() if all(int(m[at]) <= 12 for m in found)]
    return fitting if found else None


@lru_cache(maxsize=4096)
def moment(text: str, order: DateOrder) -> datetime | None:
    text = unicodedata.normalize("NFKC", text).strip()
    try:
        return _parse(text, order) if 0 < len(text) < 64 else None
    except (ValueError, ArithmeticError, OSError):
        return None


def _parse(text: str, order: DateOrder) -> datetime | None:
    if compact := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}{compact[3] or ''}")
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_EPOCH + timedelta(days=float(text))
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if _ISO.fullmatch(padded := re.sub(r"(?<![\d.])(\d)\b", r"0\1", text).replace("/", "-")):
        return datetime.fromisoformat(padded)  # with 2026/3/4 9:30; far quicker than the library
    return _spelled_freely(text, order)


def _spelled_freely(text: str, order: DateOrder) -> datetime | None:
    from dateutil.parser import parse

    for old, new in _RESPELLINGS:
        text = re.sub(old, new, text)
    day_first = order == "dmy" and bool(_DAY_AND_MONTH.match(text))
    # The library fills in what is missing; two different fillings show that something was.
    one, other = (
        parse(text, default=datetime(n, n, n), dayfirst=day_first, ignoretz=True) for n in (1, 3)
    )
    return one if one == other else None
