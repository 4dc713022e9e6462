"""A small body travels to the replica with the headers.

Otherwise the replica calls the proxy back twice, which costs about as much as scoring a pair.
"""

import asyncio

from starlette.requests import Request

SMALL_BODY_BYTES = 2**16
_KEY = "sqator.body"


async def attach_body(request: Request) -> None:
    """In the proxy."""
    if 0 < int(request.headers.get("content-length", 0)) <= SMALL_BODY_BYTES:
        request.scope[_KEY] = await request.body()


def attached_body(request: Request) -> bytes | None:
    """In the replica, before it first waits: that is when Ray's task would begin to call back."""
    body: bytes | None = request.scope.get(_KEY)
    if body is not None:
        # Ray still cancels the request if the client goes.
        vars(request.receive)["_receive_asgi_messages"] = lambda _: asyncio.Future()
    return body
