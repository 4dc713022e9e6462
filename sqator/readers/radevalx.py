"""RadEvalX (PhysioNet): generated chest reports, with radiologists' counts of their errors."""

import re
from typing import Any

from sqator.errors import InputError

_NAMES = {"id": "report_id", "junior": "m2tr-generation", "senior": "ground_truth"}
_COUNTS = [str(kind) for kind in range(1, 9)]
_COUNT = re.compile(r"([0-9]*)(?:(?<=[0-9])\.0+)?")  # blank is none; pandas writes 1 as 1.0


def is_radevalx(header: list[str]) -> bool:
    """The names must be in lower case."""
    return {*_NAMES.values(), *_COUNTS} <= set(header)


def to_record(values: dict[str, str]) -> dict[str, Any]:
    """The generated report stands for the draft, and is qualified if it has no errors."""
    errors = [_has_errors(values, column) for column in _COUNTS]
    return {key: values.get(name) for key, name in _NAMES.items()} | {"qualified": not any(errors)}


def _has_errors(values: dict[str, str], column: str) -> bool:
    count = _COUNT.fullmatch(values.get(column, "").strip())
    if count is None:
        raise InputError(f"column {column} must be a whole number of errors, or blank for none")
    return bool(count[1].strip("0"))
