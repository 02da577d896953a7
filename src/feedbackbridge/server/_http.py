"""What every request passes through: the size limit, the bearer token, and replies in JSON."""

import dataclasses
import json
from collections.abc import Mapping
from datetime import date

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ._errors import RefusalError

MAX_BODY = 8 * 2**20
MAX_FORM = 2**19
PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def with_bounded_body(request: Request, limit: int) -> Request:
    """Reads the body, stopping as soon as it passes the limit, and gives a request that replays it."""
    too_large = RefusalError("limit_exceeded", f"The body is over {limit:,} bytes. Send less in one request.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise RefusalError("invalid_input", "The connection closed before the body ended.") from None

    async def replay() -> dict[str, object]:
        return {"type": "http.request", "body": bytes(body)}

    return Request(request.scope, replay)


def json_reply(value: object, status: int = 200) -> Response:
    # Escaped to ASCII, because a stored text may hold half of a surrogate pair, which UTF-8 cannot carry.
    return Response(_encode(value), status, PRIVATE, "application/json")


def json_refusal(refusal: RefusalError) -> Response:
    reply = json_reply({"error": {"code": refusal.code, "message": refusal.message}}, refusal.status)
    if refusal.status == 401:
        reply.headers["www-authenticate"] = "Bearer"
    return reply


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if not field.name.startswith("_")]
        return {name: getattr(value, name) for name in names}
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} has no JSON form.")


_encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
