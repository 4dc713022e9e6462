"""Middleware for Ray's proxy, which by itself holds any body and answers a lost replica with 500.

It treats every route as Sqator's, so leave it out of a proxy that other applications share.
"""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sqator.serving.limits import MAX_BODY_BYTES, as_response, overloaded, too_large, unavailable
from sqator.serving.small_bodies import SMALL_BODY_BYTES, attach_body

_MAX_HELD_BYTES = 8 * MAX_BODY_BYTES  # beyond this, only small bodies are let in
# Ray logs some other headers, obeys some, and fails on those that are not UTF-8.
_HEADERS = {b"authorization", b"content-length", b"host"}


def middlewares() -> list[Middleware]:
    return [Middleware(Guard)]


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self.held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["headers"] = [header for header in scope["headers"] if header[0] in _HEADERS]
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        exchange = _Exchange(self, receive, send)
        try:
            await attach_body(Request(scope, exchange.receive))
            await self._app(scope, exchange.receive, exchange.send)
        except ClientDisconnect:
            pass
        finally:
            self.held_bytes -= exchange.size
        if not exchange.answered:
            await as_response(exchange.refusal or unavailable())(scope, receive, send)


class _Exchange:
    """One request and its answer, of which Ray sees and says nothing more after a refusal."""

    def __init__(self, guard: Guard, receive: Receive, send: Send) -> None:
        self._guard, self._receive, self._send = guard, receive, send
        self.size = 0
        self.answered = False
        self.refusal: HTTPException | None = None

    async def receive(self) -> Message:
        message = await self._receive()
        size = len(message.get("body", b""))
        self.size += size
        self._guard.held_bytes += size
        if self.size > MAX_BODY_BYTES:
            self.refusal = too_large()
        elif size and self.size > SMALL_BODY_BYTES and self._guard.held_bytes > _MAX_HELD_BYTES:
            self.refusal = overloaded()
        return {"type": "http.disconnect"} if self.refusal else message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start" and not self.refusal:
            self.answered = not _is_rays_error(message)
        if self.answered:
            await self._send(message)


def _is_rays_error(start: Message) -> bool:
    """Ours are JSON. Ray says 404 until the application is deployed."""
    return start["status"] in (404, 503) and (
        Headers(raw=start["headers"]).get("content-type") != "application/json"
    )
