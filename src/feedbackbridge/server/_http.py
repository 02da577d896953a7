"""What every request passes through: the size limit, the bearer token, and replies in JSON."""

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ..insights._text import to_json
from ._errors import RefusalError

MAX_BODY = 8 * 2**20
MAX_FORM = 2**19
MAX_VALUES = 100_000
"""In one JSON body. The largest that a route takes has well under this."""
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


def check_values(body: bytes) -> None:
    """Refuses JSON with too many values before it is parsed, when each would take hundreds of bytes."""
    if _separators(body) <= MAX_VALUES:
        return
    # Every other piece lies outside the strings, once escaped backslashes and quotes are gone.
    pieces = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MAX_VALUES)
    if _separators(b"".join(pieces[::2])) > MAX_VALUES:
        raise RefusalError(
            "limit_exceeded", f"The body has over {MAX_VALUES:,} fields and items. Send less in one request."
        )


def _separators(text: bytes) -> int:
    return text.count(b",") + text.count(b"[") + text.count(b"{")


def json_reply(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, PRIVATE, "application/json")


def json_download(value: object, name: str) -> Response:
    headers = PRIVATE | {"content-disposition": f'attachment; filename="{name}"'}
    return Response(to_json(value), 200, headers, "application/json")


def json_refusal(refusal: RefusalError) -> Response:
    reply = json_reply({"error": {"code": refusal.code, "message": refusal.message}}, refusal.status)
    if refusal.status == 401:
        reply.headers["www-authenticate"] = "Bearer"
    return reply
