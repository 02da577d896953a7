"""`feedbackbridge proxy`. The web libraries are imported only when the command runs."""

from typing import Annotated

import typer

from .._model.validation import check_id
from . import _options as common
from . import serve
from ._loading import load_judge
from ._opening import open_bridge
from ._options import number_option, retention_period
from ._output import say
from .serve import LOOPBACK, HoldoutOption, HostOption, InterleaveOption, PortOption

PORT = 8643


def command(
    upstream: Annotated[
        str,
        typer.Option(metavar="URL", help="Mem0's address, such as https://api.mem0.ai or your own server."),
    ],
    port: PortOption = PORT,
    host: HostOption = LOOPBACK,
    record_answers: Annotated[
        bool, typer.Option("--record-answers", help="Take answers and follow-ups from the messages of add.")
    ] = False,
    judge: common.Judge = None,
    trim: common.Trim = False,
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
    holdout: HoldoutOption = 0.0,
    interleave: InterleaveOption = 0.0,
    retention_days: common.Retention = None,
    ledger: common.Ledger = None,
) -> None:
    """Stand in front of Mem0's HTTP API, for clients in any language. Needs the `server` extra."""
    from ..server._proxy import Proxy, Upstream

    target, name = Upstream(upstream), None if name is None else check_id("--name", name)
    with serve.listening(host, port) as listener:
        bridge = open_bridge(
            ledger,
            create=True,
            record_answers=record_answers,
            judge=load_judge(judge),
            trim=trim,
            holdout=holdout,
            interleave=interleave,
            retention_days=retention_period(retention_days),
        )
        # As in `replay`, a scope may be spelled with its key.
        scopes = {each.removeprefix("user_id=") for each in shared or ()}
        app = Proxy(bridge, target, name=name, shared=scopes, timeout=timeout)
        say(f"Serving on {serve.address_of(listener)}")
        say(f"Set that as your Mem0 client's host. Requests go on to {target.address}")
        # The upstream's own Server and Date headers are passed on. An idle connection outlasts the client's
        # use of it, or a request could cross with our closing it.
        serve.serve_until_stopped(
            app, listener, server_header=False, date_header=False, lifespan="on", timeout_keep_alive=75
        )
