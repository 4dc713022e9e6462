"""Open a user's text file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sqator.errors import InputError


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Line ends are left as they are, so that offsets index the text as saved."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()
