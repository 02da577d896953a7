"""`feedbackbridge mcp`. The MCP SDK is imported only when the command runs."""

import asyncio
import hashlib
import json
import logging
import os
import re
import shutil
import sys
from collections.abc import Coroutine, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlsplit

import platformdirs
import typer

from .._ledger.backends.location import ENVIRONMENT_VARIABLE, earlier_default
from .._model.validation import check_id, check_share
from .._runtime.telemetry import log
from ..errors import FeedbackBridgeError, InvalidInputError
from ._loading import load_client
from ._opening import open_bridge
from ._options import Settings, with_settings
from .serve import listening

if TYPE_CHECKING:
    from ..integrations.mcp._presets import Preset
    from ..integrations.mcp._upstream import Target

_TOKEN, _UPSTREAM_TOKEN = "FEEDBACKBRIDGE_MCP_TOKEN", "FEEDBACKBRIDGE_UPSTREAM_TOKEN"
# Servers that take their store from the environment, and so have one command for all their stores.
_STORE_VARIABLES = (
    "MEMORY_FILE_PATH",
    "BASIC_MEMORY_HOME",
    "BASIC_MEMORY_CONFIG_DIR",
    "BASIC_MEMORY_MCP_PROJECT",
    "DATA_ROOT_DIRECTORY",
    "MEM0_DEFAULT_USER_ID",
)
_VERSION = re.compile(r"(?<=\w)(@|==)(latest|v?\d[\w.-]*)$")
_SCRIPTS = (".py", ".js", ".mjs", ".ts")


def _option(metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False, **settings)


@with_settings("trim", "judge", "retention_days")
def command(
    settings: Settings,
    server: Annotated[
        list[str] | None, typer.Argument(metavar="-- COMMAND", help="Starts the server to proxy.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help=f"Proxy this server instead. Sends ${_UPSTREAM_TOKEN}."),
    ] = None,
    header: Annotated[
        list[str] | None, _option("NAME=VARIABLE", "A header for --url, read from an environment variable.")
    ] = None,
    preset: Annotated[
        str | None,
        _option("NAME", "basic-memory, cognee, graphiti, mem0 or server-memory. Detected by default."),
    ] = None,
    tool: Annotated[str | None, _option("NAME", "The search tool of a server that has no preset.")] = None,
    query_arg: Annotated[str | None, _option("NAME", "Its query argument. Default: query.")] = None,
    limit_arg: Annotated[str | None, _option("NAME", "Its count argument. Default: limit or top_k.")] = None,
    page_arg: Annotated[str | None, _option("NAME", "Its page argument, counted from 1.")] = None,
    items: Annotated[str | None, _option("PATH", "Its list of hits. Default: results or memories.")] = None,
    id_field: Annotated[str | None, _option("PATH", "A hit's id, or '' if it has none. Default: id.")] = None,
    text_field: Annotated[
        list[str] | None, _option("PATH", "A hit's text. Default: text, memory and content.")
    ] = None,
    owner_field: Annotated[str | None, _option("NAME", "The field or argument that names the user.")] = None,
    client: Annotated[
        str | None, _option("MODULE:ATTRIBUTE", "Serve this vendor client, or what this function returns.")
    ] = None,
    data: Annotated[
        Path | None, _option("FOLDER", "Where embedded Mem0 keeps memories. Default: your data folder.")
    ] = None,
    scope: Annotated[str | None, _option("NAME", "Whose memories these are. Default: default.")] = None,
    name: Annotated[
        str | None, _option("SOURCE", "Keeps two stores of one kind apart in the ledger.")
    ] = None,
    rater: Annotated[
        str, _option("NAME", "For whom the model speaks, with a say in that scope. Default: mcp.")
    ] = "mcp",
    trust: Annotated[float | None, _option("0..1", "1 gives a say in every scope, and less in none.")] = None,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP instead of stdio.")] = False,
    host: Annotated[str | None, _option("ADDRESS", f"Default: 127.0.0.1. Others need ${_TOKEN}.")] = None,
    port: Annotated[int | None, _option("NUMBER", "Default: 8765.", min=0, max=65535)] = None,
    allow_origin: Annotated[
        list[str] | None, _option("ORIGIN", "An Origin to accept beside loopback.")
    ] = None,
    ledger: Annotated[
        str | None,
        _option("PATH|URL", "Default: $FEEDBACKBRIDGE_LEDGER, else this server's own, in your data folder."),
    ] = None,
    on_wrong: Annotated[
        Literal["withhold", "demote"],
        _option("ACTION", "withhold, the default, or demote to the last place."),
    ] = "withhold",
) -> None:
    """Add memory_feedback to an MCP memory server, or be one.

    With a COMMAND or --url, proxies that server and re-ranks its searches. Otherwise serves recall,
    remember and feedback tools over --client, or over embedded Mem0, which needs no key.
    """
    mapping = {"query_arg": query_arg, "limit_arg": limit_arg, "page_arg": page_arg, "items": items}
    fields = {"id_field": id_field, "text_field": text_field, "owner_field": owner_field}
    _at_most_one({"a COMMAND": server, "--url": url, "--client": client, "--data": data})
    _at_most_one({"--preset": preset, "--tool": tool})
    _needs("a COMMAND or --url", server or url, preset=preset, tool=tool)
    _needs("--url", url, header=header)
    _needs("--tool", tool, **mapping, **fields)
    _needs("--http", http, host=host, port=port, allow_origin=allow_origin)
    if client is not None and not re.fullmatch(r"[\w.]+:[\w.]+", client):
        raise typer.BadParameter(f"--client takes MODULE:ATTRIBUTE, as in memory:client, not {client!r}.")
    if trust is not None:
        check_share("--trust", trust)
    # A scope that is named in someone else's store may be a handbook.
    may_be_shared = scope is not None and bool(server or url or client)
    scope = check_id("--scope", "default" if scope is None else scope)

    from ..integrations.mcp import _direct, _feedback, _http, _presets, _proxy, _stdio

    target = _target(server, url, header or [])
    chosen = _presets.named_preset(preset) if preset else _custom(tool, **mapping, **fields) if tool else None
    logging.basicConfig(format="%(name)s: %(message)s", level=logging.WARNING, stream=sys.stderr)
    front: _http.Http | _stdio.Stdio
    if http:
        address = host or "127.0.0.1", 8765 if port is None else port
        front = _http.Http(*address, listening, token=_secret(_TOKEN), origins=allow_origin or [])
    else:
        front = _stdio.Stdio()
    if ledger is None:
        ledger = server_ledger(name=name, command=server, url=url, client=client, data=data)
    # A token lets in other machines, and so does a database server.
    has_others = (http and _secret(_TOKEN) is not None) or "://" in ledger

    async def serve() -> None:
        async with open_bridge(ledger, create=True, on_wrong=on_wrong, **settings) as bridge:
            feedback = _feedback.Feedback(
                bridge, check_id("--rater", rater), trust, personal=not (may_be_shared or has_others)
            )
            if target:
                proxy = partial(_proxy.open_proxy, preset=chosen, name=name, scope=scope)
                async with proxy(bridge, feedback, target, front.identity()) as opened:
                    await front.serve(opened)
                return
            vendor = await load_client(client) if client else _embedded(data)
            # Embedded Mem0 is a store of its own, whatever other Mem0 shares the ledger.
            wrapped = bridge.wrap(vendor, name=name if client else name or "mem0-embedded")
            await front.serve(
                _direct.memory_server(bridge, feedback, wrapped, scope=scope, embedded=not client)
            )

    _run(serve())


def server_ledger(
    *, name: str | None, command: Sequence[str] | None, url: str | None, client: str | None, data: Path | None
) -> str:
    """Gives one file in the data folder for each server, the same at every start.

    Desktop clients start a server in any folder, even a read-only one.
    """
    if given := os.environ.get(ENVIRONMENT_VARIABLE):
        return given
    identity = ["name", name] if name else _identity(command, url, client, data)
    # A digest, since a command or a URL may hold a key.
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    path = platformdirs.user_data_path("feedbackbridge") / "mcp" / f"{digest}.db"
    if not path.exists() and (earlier := earlier_default()).exists():
        # An empty ledger would serve all that this one withholds.
        log.warning("Using the ledger of release 0.1, %s. Name another with --ledger.", earlier)
        return str(earlier)
    log.warning("The ledger is %s. Give that to other commands as --ledger.", path)
    return str(path)


def _identity(
    command: Sequence[str] | None, url: str | None, client: str | None, data: Path | None
) -> list[str]:
    if command:
        # Upgrading or moving the program leaves its store as it was.
        arguments = [
            os.path.realpath(each) if each.endswith(_SCRIPTS) else _VERSION.sub("", each)
            for each in command[1:]
        ]
        settings = [f"{name}={os.environ[name]}" for name in _STORE_VARIABLES if os.environ.get(name)]
        return ["command", Path(command[0]).stem, *arguments, *settings]
    if url:
        parts = urlsplit(url)
        return ["url", parts.netloc.rpartition("@")[2].lower(), parts.path.rstrip("/"), parts.query]
    if client:
        module = re.split(r"[.:]", client)[0]
        is_local = Path(f"{module}.py").exists() or Path(module).is_dir()
        return ["client", client, str(Path.cwd()) if is_local else ""]
    return ["embedded", str(data.expanduser().resolve()) if data else ""]


def _run(serving: Coroutine[Any, Any, None]) -> None:
    try:
        asyncio.run(serving)
    except ExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, ExceptionGroup) and len(error.exceptions) == 1:
            error = error.exceptions[0]
        raise (error if isinstance(error, FeedbackBridgeError) else group) from None


def _at_most_one(options: Mapping[str, object]) -> None:
    if len(given := [name for name, value in options.items() if value]) > 1:
        raise typer.BadParameter(f"Give either {given[0]} or {given[1]}.")


def _needs(what: str, present: object, **options: object) -> None:
    for name, value in options.items():
        if value is not None and not present:
            raise typer.BadParameter(f"--{name.replace('_', '-')} needs {what}.")


def _secret(variable: str) -> str | None:
    value = os.environ.get(variable, "").strip()
    # An HTTP library would quote such a value in its error.
    if not (value.isascii() and value.isprintable()):
        raise InvalidInputError(f"${variable} holds characters that an HTTP header cannot carry.")
    return value or None


def _target(server: list[str] | None, url: str | None, header_options: list[str]) -> "Target | None":
    from ..integrations.mcp._upstream import command_target, url_target

    if server:
        if not shutil.which(server[0]):
            raise InvalidInputError(f"Cannot find the command {server[0]!r}. Give its full path.")
        ours = (_TOKEN, _UPSTREAM_TOKEN)
        return command_target(server, {key: value for key, value in os.environ.items() if key not in ours})
    if url is None:
        return None
    headers = {"authorization": f"Bearer {token}"} if (token := _secret(_UPSTREAM_TOKEN)) else {}
    for option in header_options:
        # Not quoted back, in case it is the secret itself.
        if not (parts := re.fullmatch(r"([\w-]+)=(\w+)", option)) or not (value := _secret(parts[2])):
            raise InvalidInputError("--header takes NAME=VARIABLE, where that environment variable is set.")
        headers[parts[1].lower()] = value
    return url_target(url, headers)


def _custom(tool: str, **given: Any) -> "Preset":
    from ..integrations.mcp._json import JsonLayout
    from ..integrations.mcp._presets import Preset, SearchTool

    def listed(**options: str) -> dict[str, Any]:
        return {setting: [given[option]] for setting, option in options.items() if given[option]}

    layout = JsonLayout(
        id=JsonLayout.id if given["id_field"] is None else given["id_field"] or None,
        text=given["text_field"] or JsonLayout.text,
        **listed(items="items", owner="owner_field"),
    )
    arguments = listed(query="query_arg", limit="limit_arg", page="page_arg", scope="owner_field")
    return Preset(name=None, searches={tool: SearchTool(read=layout.read, **arguments)})


def _embedded(folder: Path | None) -> object:
    from ..local import local_mem0

    folder = (folder or platformdirs.user_data_path("feedbackbridge") / "mem0").expanduser()
    try:
        memory = local_mem0(folder)
    except RuntimeError as error:
        if "already accessed" not in str(error):
            raise
        raise InvalidInputError(
            f"Another process is using the memories in {str(folder)!r}. "
            "Share one server among clients with --http, or give this one its own --data."
        ) from None
    # There is no language model to extract facts, so each text is stored as it is.
    memory.add = partial(memory.add, infer=False)
    return memory
