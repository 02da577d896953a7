"""Commands that serve HTTP. The web libraries are imported only when one runs."""

import logging
import os
import secrets
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

import typer

from .._model.validation import check_id
from ..bridge import Bridge
from ..errors import InvalidInputError
from . import _options as common
from ._loading import load_object
from ._opening import open_bridge
from ._options import Settings, number_option, with_settings
from ._output import say

if TYPE_CHECKING:
    import uvicorn
    from fastapi import FastAPI

TOKEN_VARIABLE = "FEEDBACKBRIDGE_TOKEN"
LOOPBACK = "127.0.0.1"
PORT, PROXY_PORT = 8642, 8643
_SETTINGS = ("ledger", "holdout", "interleave", "trim", "retention_days", "judge")

PortOption = Annotated[int, number_option("--port", int, "The port. 0 takes any that is free.", most=65_535)]
HostOption = Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")]


@with_settings(*_SETTINGS)
def serve(
    settings: Settings,
    port: PortOption = PORT,
    host: HostOption = LOOPBACK,
    workers: Annotated[int, number_option("--workers", int, "Processes to run.", least=1, most=256)] = 1,
    bridge: Annotated[
        str | None,
        typer.Option(metavar="MODULE:NAME", help="Serve your own Bridge, or what this function returns."),
    ] = None,
    client: common.Client = None,
) -> None:
    """Serve the HTTP API and the console. Needs the `server` extra.

    $FEEDBACKBRIDGE_TOKEN is the operator's token. Without it, one is made and printed. With --client,
    corrections are written to the vendor.
    """
    if bridge is not None and settings:
        clash = next(iter(settings)).replace("_", "-")
        raise typer.BadParameter(f"Give either --bridge or --{clash}. Your own Bridge has its own settings.")
    token = operator_token()
    run(partial(_build, token, bridge, client, settings), token, host=host, port=port, workers=workers)


@with_settings(*_SETTINGS)
def proxy(
    settings: Settings,
    upstream: Annotated[
        str,
        typer.Option(metavar="URL", help="Mem0's address, such as https://api.mem0.ai or your own server."),
    ],
    port: PortOption = PROXY_PORT,
    host: HostOption = LOOPBACK,
    record_answers: Annotated[
        bool, typer.Option("--record-answers", help="Take answers and follow-ups from the messages of add.")
    ] = False,
    shared: Annotated[
        list[str] | None,
        typer.Option(
            metavar="USER_ID", help="A user_id that many people read, such as a handbook. Repeatable."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="File all keys of a self-hosted server under one source."),
    ] = None,
    timeout: Annotated[
        float | None,
        number_option(
            "--timeout", float, "Seconds to wait for Mem0. By default 20 for a read, else 120.", least=0.1
        ),
    ] = None,
) -> None:
    """Stand in front of Mem0's HTTP API, for clients in any language. Needs the `server` extra."""
    from ..server._proxy import Proxy, Upstream

    target, name = Upstream(upstream), None if name is None else check_id("--name", name)
    with listening(host, port) as listener:
        bridge = open_bridge(create=True, record_answers=record_answers, **settings)
        # As in `replay`, a scope may be spelled with its key.
        scopes = {each.removeprefix("user_id=") for each in shared or ()}
        app = Proxy(bridge, target, name=name, shared=scopes, timeout=timeout)
        say(f"Serving on {address_of(listener)}")
        say(f"Set that as your Mem0 client's host. Requests go on to {target.address}")
        # The upstream's own Server and Date headers are passed on. An idle connection outlasts the client's
        # use of it, or a request could cross with our closing it.
        serve_until_stopped(
            app, listener, server_header=False, date_header=False, lifespan="on", timeout_keep_alive=75
        )


def operator_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip() or secrets.token_urlsafe(24)


def run(
    build: Callable[[], "FastAPI"], token: str, *, host: str = LOOPBACK, port: int, workers: int = 1
) -> None:
    """Serves until it is stopped. With several workers, `build` must be picklable."""
    # Imported first, because its error names the extra to install.
    from .. import server  # noqa: F401

    # isort: split
    from uvicorn.supervisors import Multiprocess

    with listening(host, port) as listener:
        # Built here even for workers, so that a mistake in the settings is one clear error.
        app = build()
        _announce(listener, token)
        if workers > 1:
            app.state.service.bridge.close()
            Multiprocess(_config(build, factory=True, workers=workers), sockets=[listener]).run()
        else:
            serve_until_stopped(app, listener)


def serve_until_stopped(app: Any, listener: socket.socket, **settings: Any) -> None:
    import uvicorn

    # uvicorn repeats the signal that stopped it, which would end us before we have tidied up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    uvicorn.Server(_config(app, workers=1, **settings)).run([listener])


def _config(app: Any, **settings: Any) -> "uvicorn.Config":
    import uvicorn

    return uvicorn.Config(
        app,
        log_config=None,
        # An access log would hold sign-in links, and what people searched for.
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=60,
        **settings,
    )


def _build(token: str, own: str | None, client: str | None, settings: Settings) -> "FastAPI":
    """Takes only names and plain values, since each worker process builds the service for itself."""
    from ..server import create_app

    if own is None:
        bridge = open_bridge(create=True, **settings)
    elif not isinstance(bridge := load_object("--bridge", own, call=True), Bridge):
        raise InvalidInputError(f"--bridge {own!r} is a {type(bridge).__name__}, not a Bridge.")
    app = create_app(
        bridge, token=token, client=load_object("--client", client, call=True) if client else None
    )

    @asynccontextmanager
    async def closing_bridge(_: object) -> AsyncIterator[None]:
        async with bridge:
            yield

    app.router.lifespan_context = closing_bridge
    return app


def listening(host: str, port: int) -> socket.socket:
    """Opens the port of a server, whose warnings then go to standard error."""
    logging.basicConfig(format="%(name)s: %(message)s", level=logging.WARNING)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise InvalidInputError(
            f"Cannot listen on {host!r}, port {port} ({error}). Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(listener: socket.socket, token: str) -> None:
    address = address_of(listener)
    say(f"Serving on {address}")
    if token == os.environ.get(TOKEN_VARIABLE, "").strip():
        say(f"Sign in there with the token in ${TOKEN_VARIABLE}.")
        return
    say(f"Sign in: {address}/sign-in?{urlencode({'token': token})}")
    say(f"That token lasts until the service stops. Set ${TOKEN_VARIABLE} to keep one.")
