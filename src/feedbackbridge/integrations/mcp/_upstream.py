"""The connection to the server behind the proxy, made again when it breaks."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import anyio
import httpx2
from anyio.abc import TaskGroup, TaskStatus
from mcp import Client, ConnectionClosedError, MCPError, SessionNotFoundError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.server import ServerRequestContext
from mcp.shared.message import ServerMessageMetadata
from mcp.types.methods import MONOLITH_REQUESTS, MONOLITH_RESULTS
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import TypeAdapter

from feedbackbridge import InvalidInputError

from .._failures import log

Context = ServerRequestContext[Any]

_MAX_INPUT_ROUNDS = 10
_REQUESTS: Mapping[str, Any] = MONOLITH_REQUESTS
_RESULTS: Mapping[str, Any] = MONOLITH_RESULTS
_ANSWERS: dict[type, Any] = {
    types.ElicitRequest: types.ElicitResult,
    types.CreateMessageRequest: types.CreateMessageResultWithTools,
    types.ListRootsRequest: types.ListRootsResult,
}


class Target(NamedTuple):
    label: str
    """Safe to log, unlike a command's arguments or a URL, which may hold a key."""
    open: Callable[[], Any]
    """Gives whatever `mcp.Client` connects to."""
    hint: str = "Check that it runs by itself."


class Identity(NamedTuple):
    """Who the server is told its client is."""

    info: types.Implementation = types.Implementation(name="feedbackbridge", version="")
    capabilities: types.ClientCapabilities = types.ClientCapabilities(
        elicitation=types.ElicitationCapability()
    )


def command_target(command: Sequence[str], environment: Mapping[str, str]) -> Target:
    # Left to itself, the SDK passes on little more than PATH and HOME, and the server loses its API key.
    parameters = StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(environment))
    return Target(repr(command[0]), lambda: stdio_client(parameters))


def url_target(url: str, headers: Mapping[str, str]) -> Target:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InvalidInputError("--url must begin with http:// or https:// and name a host.")

    @asynccontextmanager
    async def transport() -> AsyncIterator[Any]:
        async with (
            httpx2.AsyncClient(headers=dict(headers), timeout=httpx2.Timeout(30, read=None)) as http,
            streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as streams,
        ):
            yield streams

    hint = "Check --url, and $FEEDBACKBRIDGE_UPSTREAM_TOKEN or --header if it needs a key."
    return Target(f"the server at {parts.netloc.rpartition('@')[2]}", transport, hint)


class Upstream:
    def __init__(self, target: Target, identity: Identity, tasks: TaskGroup) -> None:
        self._target, self._identity, self._tasks = target, identity, tasks
        self._connecting = anyio.Lock()
        self._client: Client | None = None
        self._hang_up = anyio.Event()
        self._waiting: list[Context] = []

    async def client(self) -> Client:
        async with self._connecting:
            if self._client is None:
                self._hang_up = anyio.Event()
                try:
                    self._client = await self._tasks.start(self._hold, self._hang_up)
                except Exception as error:
                    message = (
                        f"Could not connect to {self._target.label}: {_cause(error)}. {self._target.hint}"
                    )
                    raise MCPError(types.INTERNAL_ERROR, message) from None
            assert self._client is not None
            return self._client

    def close(self) -> None:
        self._client = None
        self._hang_up.set()

    async def relay(self, context: Context, params: Any) -> Any:
        """Passes a request on, and the server's progress and questions back."""
        params = _own_params(params)
        for _ in range(_MAX_INPUT_ROUNDS):
            self._waiting.append(context)
            try:
                result = await self._send(context, params)
            finally:
                self._waiting = [each for each in self._waiting if each is not context]
            is_final = not isinstance(result, types.InputRequiredResult)
            if is_final or context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return result
            # An older client cannot be sent a request for input as a result, so it is asked directly.
            answers = {key: await _ask(context, each) for key, each in (result.input_requests or {}).items()}
            if not answers:
                await anyio.sleep(0.25)
            resumed = {"input_responses": answers or None, "request_state": result.request_state}
            params = params.model_copy(update=resumed)
        raise MCPError(
            types.INTERNAL_ERROR, f"The server asked for input {_MAX_INPUT_ROUNDS} times in a row."
        )

    async def _send(self, context: Context, params: Any, again: bool = True) -> Any:
        client, request = await self.client(), _REQUESTS[context.method](params=params)
        progress = context.session.report_progress  # does nothing unless the client asked
        try:
            return await client.session.send_request(
                request, _reader(context.method), progress_callback=progress
            )
        except (ConnectionClosedError, SessionNotFoundError) as error:
            if client is self._client:
                log.warning("Lost %s. The next request connects again.", self._target.label)
                self.close()
            # After a broken connection the server may have acted, so only the caller can try again.
            if isinstance(error, ConnectionClosedError) or not again:
                raise MCPError(types.INTERNAL_ERROR, f"Lost {self._target.label}. Try again.") from None
        return await self._send(context, params, again=False)

    async def _hold(self, hang_up: anyio.Event, *, task_status: TaskStatus[Client]) -> None:
        """A task of its own, because a client must be closed by the task that opened it."""
        can = self._identity.capabilities
        client = Client(
            self._target.open(),
            client_info=self._identity.info,
            cache=None,
            elicitation_callback=self._passing(types.ElicitRequest) if can.elicitation else None,
            elicitation_capabilities=can.elicitation,
            sampling_callback=self._passing(types.CreateMessageRequest) if can.sampling else None,
            sampling_capabilities=can.sampling,
            list_roots_callback=self._passing(types.ListRootsRequest) if can.roots else None,
        )
        connected = False
        try:
            async with client:
                task_status.started(client)
                connected = True
                await hang_up.wait()
        except Exception as error:
            if not connected:
                raise
            log.warning("The connection to %s ended: %s.", self._target.label, _cause(error))
            if client is self._client:
                self.close()

    def _passing(self, request_type: type[Any]) -> Any:
        """An older server's question does not say which call it belongs to, so there must be only one."""

        async def answer(_: object, params: object = None) -> Any:
            if len(self._waiting) != 1 or not self._waiting[0].session.can_send_request:
                return types.ErrorData(code=types.INVALID_REQUEST, message="The client cannot be asked now.")
            return await _ask(self._waiting[0], request_type(params=params))

        return answer


@asynccontextmanager
async def connect(target: Target, identity: Identity) -> AsyncIterator[Upstream]:
    async with anyio.create_task_group() as tasks:
        upstream = Upstream(target, identity, tasks)
        try:
            yield upstream
        finally:
            upstream.close()


async def _ask(context: Context, request: Any) -> Any:
    answer_type = _ANSWERS[type(request)]
    if isinstance(request, types.CreateMessageRequest) and not request.params.tools:
        answer_type = types.CreateMessageResult
    related = ServerMessageMetadata(related_request_id=context.request_id)
    return await context.session.send_request(request, answer_type, metadata=related)


def _own_params(params: Any) -> Any:
    """Without the metadata that describes the client's connection to us rather than its request."""
    if params is None or not params.meta:
        return params
    kept = {
        key: value
        for key, value in params.meta.items()
        if key != "progress_token" and not key.startswith("io.modelcontextprotocol/")
    }
    return params.model_copy(update={"meta": kept or None})


@cache
def _reader(method: str) -> TypeAdapter[Any]:
    return TypeAdapter(_RESULTS[method])


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OSError):
        return error.strerror or type(error).__name__
    # An HTTP library's message may quote the URL.
    return error.message.rstrip(".") if isinstance(error, MCPError) else type(error).__name__
