"""HL7 v2 ORU^R01: one row for each OBR, with the text of its OBX segments."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from sqator.errors import InputError
from sqator.readers.formats.attachments import decode, from_base64, is_text
from sqator.readers.table import Row, Table
from sqator.readers.vocabulary import VALUES

_FRAMING = "\x0b\x1c\r\n\ufeff"  # with MLLP's start and end of block
_CHARSET = re.compile(rb"MSH(?:\|[^|\r\n]*){16}\|([^|~\r\n]+)")
_NAME = re.compile(r"[A-Z][A-Z\d]{2}")
_UID = re.compile(r"\d+(\.\d+){4,}")
_FORMATTING = ("H", "N", ".in", ".ti")  # highlights and indents


def declared_encodings(start: bytes) -> list[str]:
    """From MSH-18."""
    names = {name.decode("latin-1").upper() for name in _CHARSET.findall(start)}
    return sorted(codec for name, codec in VALUES["hl7_charsets"].items() if name in names)


def read(file: TextIO) -> Table:
    rows = (row for where, segments in _messages(file) for row in _rows(where, segments))
    return Table(rows, standard="HL7")


def _messages(file: TextIO) -> Iterator[tuple[str, list[str]]]:
    where = ""
    segments: list[str] = []
    for number, line in enumerate(file, 1):
        line = line.strip(_FRAMING)
        if re.match(r"\s*MSH[^\w\s]", line):
            if segments:
                yield where, segments
            where, segments = f"line {number}", [line.lstrip()]
        elif segments and line.strip():
            separator, last = segments[0][3], segments[-1]
            in_text = last.startswith("OBX") and last.count(separator) == 5
            if in_text and not _is_segment(line.lstrip(), separator):
                segments[-1] += "\n" + line  # a line break that the sender did not escape
            elif separator in line:  # and not a line of a log
                segments.append(line.lstrip())
    if segments:
        yield where, segments


def _is_segment(line: str, separator: str) -> bool:
    return bool(_NAME.match(line)) and line[3:4] == separator


def _rows(where: str, segments: list[str]) -> Iterator[Row]:
    import hl7

    try:
        # Parsing is slow, and the patient's segments are not wanted.
        message = hl7.parse("\r".join(s for s in segments if s[:3] in ("MSH", "OBR", "OBX")))
    except (hl7.ParseException, IndexError, ValueError, AssertionError):
        yield Row(where, {}, "its MSH segment is damaged")
        return
    orders: list[list[Any]] = []
    for segment in message:
        if str(segment[0]) == "OBR":
            orders.append([segment])
        elif orders:
            orders[-1].append(segment)
    if not orders or _first(message[0], 9) in ("ORM", "OMI", "OMG", "ORR"):
        yield Row(where, {}, "the message holds no report", aside=True)
        return
    whole = all(_is_segment(line, segments[0][3]) for line in segments)
    for request, *observations in orders:
        values = _about(message, request, observations)
        try:
            if not whole:
                raise InputError("a line of its message is no segment")
            lines = [line for obx in observations for line in _lines(message, obx)]
            yield Row(where, values | {"text": "\n".join(lines).strip()})
        except InputError as error:
            yield Row(where, values, str(error))


def _about(message: Any, request: Any, observations: list[Any]) -> dict[str, Any]:
    statuses = (_first(observation, 11) for observation in observations)
    return {
        "id": _unescape(message, _first(request, 3) or _first(request, 18) or _first(request, 2)),
        "status": _first(request, 25) or next(filter(None, statuses), ""),
        "time": _first(request, 22) or _first(message[0], 7),
        "date": _first(request, 7),
        "modality": _first(request, 24),
        "author": _person(message, request, 32),
        "junior_name": _person(message, request, 33),
    }


def _parts(segment: Any, field: int, levels: int) -> list[str]:
    """A field cut at repetitions (1), then components (2), then subcomponents (3)."""
    text = str(segment[field]) if field < len(segment) else ""
    parts = [text]
    for separator in segment.separators[2 : 2 + levels]:
        parts = parts[0].split(separator)
    return parts


def _first(segment: Any, field: int) -> str:
    return _parts(segment, field, 2)[0].strip().removeprefix('""')  # HL7's null


def _person(message: Any, request: Any, field: int) -> str:
    """The id, family name and given name are subcomponents, though many send components."""
    parts = max(_parts(request, field, 3), _parts(request, field, 2), key=lambda p: len(p) > 1)
    names = [name for name in parts[1:3] if name] or parts[:1]
    return _unescape(message, ("" if not "".join(names).isascii() else " ").join(names))


def _lines(message: Any, observation: Any) -> list[str]:
    kind = _first(observation, 2)
    if kind == "ED":
        _, group, subtype, encoding, *data = _parts(observation, 5, 2) + [""] * 4
        if not is_text(subtype or group):
            return []
        text = _unescape(message, message.separators[3].join(data).rstrip(message.separators[3]))
        return [from_base64(text) if encoding.lower() == "base64" else text]
    if kind not in ("TX", "FT", "ST", "") or _UID.fullmatch(_first(observation, 5)):
        return []
    return [_unescape(message, line) for line in _parts(observation, 5, 1) if line != '""']


def _unescape(message: Any, text: str) -> str:
    """Escape by escape: the library would log the text, and drop what follows a lone backslash."""

    def replace(found: re.Match[str]) -> str:
        if found[1].startswith("X"):
            return decode(bytes.fromhex("".join(re.findall("(?i)[0-9a-f]{2}", found[1]))))
        if found[1][:3] in _FORMATTING:
            return ""
        return str(message.unescape(f"{message.esc}{found[1][:3]}{message.esc}"))

    mark = re.escape(message.esc)
    hexadecimal = "X(?:[0-9A-Fa-f]{2})+"
    run = f"{hexadecimal}(?:{mark * 2}{hexadecimal})*"  # one character's bytes may be apart
    known = rf"[FSTREHN]|\.(?:br|sp|fi|nf|in|ti|sk|ce) ?[+-]?\d*|{run}"
    return re.sub(r"\r\n?", "\n", re.sub(f"{mark}({known}){mark}", replace, text))
