"""The mark on the labelled pairs that a reviewer saves from the review page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqator.errors import InputError

MARK, VERSION = "sqator_corrections", 1
_SEARCHED = 2**20  # bytes, which hold a pair of the longest reports


def holds_corrections(path: Path) -> bool:
    with path.open("rb") as file:
        return f'"{MARK}"'.encode() in file.read(_SEARCHED)


def is_correction(record: Mapping[str, Any], path: Path) -> bool:
    version = record.get(MARK)
    if version not in (None, "", VERSION, str(VERSION)):
        raise InputError(f"{path} holds corrections in a newer format. Upgrade Sqator.")
    return bool(version)
