"""Turn a user's bytes into text."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sqator.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = ("gb18030", "big5hkscs", "cp1252")
_BLOCK, _SAMPLE = 4096, 200_000
# Long stretches of ASCII would outweigh a few Chinese words. Cut in twos, UTF-16 stays aligned.
_PLAIN = re.compile(rb"(?<=[ -~\s]{8})(?:[ -~\s]{2})+(?=[ -~\s]{8})")


def detect(data: bytes, declared: Sequence[str] = ()) -> str | None:
    """What a file declares replaces only the legacy encodings: it may have been saved again."""
    import chardet

    candidates = (*_UNICODE, *(declared or _LEGACY))
    sample = _PLAIN.sub(b"", data)
    return chardet.detect(sample, include_encodings=candidates, compat_names=False)["encoding"]


def encoding_of(path: Path, given: str | None = None, declared: Sequence[str] = ()) -> str:
    if given:
        try:
            "".encode(given)
        except (LookupError, ValueError):
            raise InputError(f"No encoding is called {given}. Try utf-8 or gb18030.") from None
        return codecs.lookup(given).name
    with path.open("rb") as file:
        # Plain ASCII tells nothing, however much of it comes first.
        blocks = iter(lambda: file.read(_BLOCK), b"")
        telling = next((block for block in blocks if not block.isascii() or 0 in block), b"")
        found = detect(telling + file.read(_SAMPLE), declared)
    if found is None:
        raise InputError(
            f"{path} is not a kind of file that Sqator reads. Give CSV, TSV, xlsx, xls, JSONL, "
            "Parquet, HL7 or FHIR; if it is text, name its encoding with --encoding."
        )
    return found


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Line ends are left as they are, so that offsets index the text as saved."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text throughout. Save it as UTF-8, or give --encoding."
        ) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_text(path, encoding_of(path, encoding)) as file:
        return file.read()
