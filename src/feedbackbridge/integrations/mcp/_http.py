"""Serving over streamable HTTP.

All clients share one connection to a proxied server, which sees a client named `feedbackbridge`. Cognee names
its default dataset after the client. Embedded Mem0's folder opens in one process at a time, so this is how
several clients share it.
"""

import hmac
import ipaddress
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from feedbackbridge import InvalidInputError

from ._upstream import Identity

TOKEN_VARIABLE = "FEEDBACKBRIDGE_MCP_TOKEN"
_MIN_TOKEN = 16
_Listen = Callable[[str, int], socket.socket]


class Http:
    """Binds at once, so that a taken port is reported before a slow server is started."""

    def __init__(
        self, host: str, port: int, listen: _Listen, *, token: str | None, origins: Sequence[str]
    ) -> None:
        host = "127.0.0.1" if host == "localhost" else host
        check_exposure(host, token)
        self._socket, self._token, self._origins = listen(host, port), token, origins
        self._host = f"[{host}]" if ":" in host else host

    def identity(self) -> Identity:
        """Our own, since all clients share one connection to the server."""
        return Identity()

    async def serve(self, server: Server[Any]) -> None:
        local = ["127.0.0.1", "localhost", "[::1]"]
        security = TransportSecuritySettings(
            # A page that rebinds its name to this address has no token, so with one any name will do.
            validate_host=self._token is None,
            allowed_hosts=[name + port for name in (*local, self._host) for port in ("", ":*")],
            allowed_origins=[*(f"http://{name}:*" for name in local), *self._origins],
        )
        app: ASGIApp = server.streamable_http_app(transport_security=security)
        if self._token is not None:
            app = _requiring(self._token, app)
        # uvicorn repeats the signal that stopped it, which would end us before the ledger is closed.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: None)
        config = uvicorn.Config(
            app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=5
        )
        print(f"Serving MCP at http://{self._host}:{self._socket.getsockname()[1]}/mcp", file=sys.stderr)
        await uvicorn.Server(config).serve([self._socket])


def check_exposure(host: str, token: str | None) -> None:
    if token is not None and len(token) < _MIN_TOKEN:
        raise InvalidInputError(
            f"${TOKEN_VARIABLE} is too short. Use {_MIN_TOKEN} or more random characters."
        )
    try:
        loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        loopback = False
    if token is None and not loopback:
        raise InvalidInputError(
            f"{host!r} is not a loopback address, so clients must send a token. Set ${TOKEN_VARIABLE}."
        )


def _requiring(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if not (
                hmac.compare_digest(given.strip().encode(), token.encode()) and scheme.lower() == "bearer"
            ):
                refusal = PlainTextResponse("Send the bearer token.", 401, {"WWW-Authenticate": "Bearer"})
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guarded
