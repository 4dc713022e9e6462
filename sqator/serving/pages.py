"""The page for trying a pair, and the API's reference. Both are public, and hold no data."""

from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response
from jinja2 import Environment

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def add_pages(app: FastAPI) -> None:
    """Call this after adding the routes that the reference describes."""
    pages = {
        "/": (_read("index.html"), "text/html"),
        "/page.js": (_read("page.js"), "text/javascript"),
        "/words.js": (_read("words.js"), "text/javascript"),
        "/style.css": (_read("style.css"), "text/css"),
        "/docs": (_reference(app.openapi()), "text/html"),
    }
    for path, (text, media_type) in pages.items():
        app.add_route(path, _sender(text, media_type), include_in_schema=False)


def _read(name: str) -> str:
    return files("sqator.serving").joinpath("static", name).read_text("utf-8")


def _reference(spec: dict[str, Any]) -> str:
    return Environment(autoescape=True).from_string(_read("docs.html")).render(spec)


def _sender(text: str, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def send(request: Request) -> Response:
        return Response(text, headers=_HEADERS, media_type=media_type)

    return send
