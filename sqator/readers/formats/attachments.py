"""Reports that HL7 and FHIR carry as encoded documents."""

import base64

from sqator.errors import InputError
from sqator.readers.text import detect


def is_text(content_type: str) -> bool:
    kind = content_type.lower()
    is_plain = "xml" not in kind and any(word in kind for word in ("text", "txt", "plain", "rtf"))
    return not kind or "html" in kind or is_plain


def from_base64(data: str, charset: str | None = None) -> str:
    try:
        return decode(base64.b64decode(data + "=="), charset)
    except ValueError:
        raise InputError("its attached report cannot be decoded") from None


def decode(data: bytes, charset: str | None = None) -> str:
    try:
        return data.decode(charset or detect(data) or "").lstrip("\ufeff")
    except (ValueError, LookupError):
        raise InputError("its text cannot be decoded") from None
