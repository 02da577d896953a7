"""`feedbackbridge serve`. The web framework is imported only when the command runs."""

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

from ..bridge import Bridge
from ..errors import InvalidInputError
from . import _options as common
from ._loading import load_judge, load_object
from ._opening import open_bridge
from ._options import number_option, retention_period
from ._output import say

if TYPE_CHECKING:
    import uvicorn
    from fastapi import FastAPI

TOKEN_VARIABLE = "FEEDBACKBRIDGE_TOKEN"
LOOPBACK, PORT = "127.0.0.1", 8642

PortOption = Annotated[int, number_option("--port", int, "The port. 0 takes any that is free.", most=65_535)]
HostOption = Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")]
HoldoutOption = Annotated[
    float | None, number_option("--holdout", float, "The share of turns in the vendor's order.", most=1)
]
InterleaveOption = Annotated[
    float | None, number_option("--interleave", float, "The share of turns that compare both orders.", most=1)
]


def command(
    port: PortOption = PORT,
    host: HostOption = LOOPBACK,
    workers: Annotated[int, number_option("--workers", int, "Processes to run.", least=1, most=256)] = 1,
    ledger: common.Ledger = None,
    holdout: HoldoutOption = None,
    interleave: InterleaveOption = None,
    trim: common.Trim = False,
    retention_days: common.Retention = None,
    judge: common.Judge = None,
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
    given = {
        "ledger": ledger,
        "holdout": holdout,
        "interleave": interleave,
        "retention-days": retention_days,
        "judge": judge,
        "trim": trim or None,
    }
    if bridge is not None and (clash := [name for name, value in given.items() if value is not None]):
        raise typer.BadParameter(
            f"Give either --bridge or --{clash[0]}. Your own Bridge has its own settings."
        )
    build = partial(
        _build,
        token := operator_token(),
        bridge,
        client,
        judge,
        ledger=ledger,
        holdout=holdout or 0.0,
        interleave=interleave or 0.0,
        trim=trim,
        retention_days=retention_period(retention_days),
    )
    run(build, token, host=host, port=port, workers=workers)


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


def _build(token: str, own: str | None, client: str | None, judge: str | None, **options: Any) -> "FastAPI":
    """Takes only names and plain values, since each worker process builds the service for itself."""
    from ..server import create_app

    if own is None:
        bridge = open_bridge(create=True, judge=load_judge(judge), **options)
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
