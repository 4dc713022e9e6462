"""Who may ask: whoever has the key or, if there is none, a program on this machine."""

import os
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from sqator.errors import InputError

KEY_VARIABLE = "SQATOR_API_KEY"


def key_for(host: str | None) -> bytes | None:
    """The key of a server that listens there. Only one on loopback can do without."""
    # From the environment alone: Ray logs a deployment's arguments, and its dashboard shows them.
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key and host is not None and not _is_loopback(host):
        raise InputError(
            f"Other machines could reach a server on '{host}', so it needs an API key. "
            f"Set {KEY_VARIABLE} to a long random text, or serve on 127.0.0.1."
        )
    return os.fsencode(key) or None


def check_access(headers: Headers, key: bytes | None) -> None:
    if key:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if not (scheme.lower() == "bearer" and compare_digest(given.encode("latin-1"), key)):
            challenge = {"WWW-Authenticate": "Bearer"}
            raise HTTPException(401, "Send the API key as `Authorization: Bearer KEY`.", challenge)
    # A web page can point its own name at 127.0.0.1, but cannot hide that name.
    elif not _is_loopback(_host_name(headers.get("host", ""))):
        raise HTTPException(403, "Without an API key, only 127.0.0.1 and localhost are served.")


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
