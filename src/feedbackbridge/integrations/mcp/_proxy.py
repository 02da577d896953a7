"""The proxy: another server's tools, prompts and resources, with searches re-ranked and feedback added.

A server's own `memory_feedback` is listed as `upstream_memory_feedback`. Protocol extensions and native
feedback are not passed on. A server older than protocol 2026-07-28 can ask the user for input only if the
client is older too, and has one call under way.
"""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from mcp import Client, MCPError, types
from mcp.server import Server

from feedbackbridge import Bridge, UnsupportedClientError

from .._marks import without_marks
from .._reranker import Gateway
from ._feedback import INSTRUCTIONS, OUR_TOOLS, Feedback, recall_note
from ._presets import Preset, choose_preset
from ._results import Arguments, allowing_recall, with_recall
from ._search import Recalled, ServerFlows
from ._upstream import Context, Identity, Target, Upstream, connect

# What the server's own tool is called here, if it has the name of one of ours.
_RENAMED = {name: f"upstream_{name}" for name in OUR_TOOLS}
_ORIGINAL = {renamed: name for name, renamed in _RENAMED.items()}
_MAX_TOOL_PAGES = 100


@asynccontextmanager
async def open_proxy(
    bridge: Bridge,
    feedback: Feedback,
    target: Target,
    identity: Identity,
    *,
    preset: Preset | None = None,
    name: str | None = None,
    scope: str | None = None,
) -> AsyncIterator[Server[Any]]:
    """Connects first, because the instructions and capabilities that we announce are the server's."""
    async with connect(target, identity) as upstream:
        try:
            tools = await _all_tools(client := await upstream.client())
        except MCPError as error:
            raise UnsupportedClientError(error.message) from None
        preset = choose_preset(preset, tools)
        info = client.server_info or types.Implementation(name="memory", version="")
        source = f"{preset.name or info.name}-mcp" if name is None else name
        feedback = replace(
            feedback,
            has_facts=preset.has_facts,
            own_scopes={scope or ""},
            owns_source=preset.personal,
            source=source,
        )
        gateway, can = Gateway.wrapped(bridge, source), client.server_capabilities
        handlers = _Handlers(gateway, ServerFlows(preset, tools, scope), feedback, upstream)
        yield Server(
            info.name,
            version=info.version,
            title=info.title,
            icons=info.icons,
            instructions="\n\n".join(filter(None, [client.instructions, INSTRUCTIONS])),
            on_list_tools=handlers.list_tools,
            on_call_tool=handlers.call_tool,
            on_list_prompts=upstream.relay if can.prompts else None,
            on_get_prompt=upstream.relay if can.prompts else None,
            on_list_resources=upstream.relay if can.resources else None,
            on_list_resource_templates=upstream.relay if can.resources else None,
            on_read_resource=handlers.read_resource if can.resources else None,
            on_completion=upstream.relay if can.completions else None,
        )


class _Handlers:
    def __init__(self, gateway: Gateway, flows: ServerFlows, feedback: Feedback, upstream: Upstream) -> None:
        self._gateway, self._flows, self._feedback, self._upstream = gateway, flows, feedback, upstream
        self._preset, self._ours = flows.preset, feedback.tools(open_world=False)

    async def list_tools(self, context: Context, params: types.PaginatedRequestParams | None) -> Any:
        listed = await self._upstream.relay(context, params)
        tools = [self._as_listed(tool) for tool in listed.tools]
        # On the first page, since some clients read no other.
        ours = [] if params and params.cursor else [each.listed() for each in self._ours.values()]
        return listed.model_copy(update={"tools": tools + ours})

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> Any:
        # A model hands back what it was shown, as when it deletes an observation by its text.
        given = without_marks(params.arguments or {})
        if params.name in OUR_TOOLS:
            return await self._ours[params.name].call(given)
        name = _ORIGINAL.get(params.name, params.name)

        async def send(tool: str, arguments: Arguments, resumed: bool) -> Any:
            is_same = arguments == (params.arguments or {})
            changes = {"name": tool} if is_same else {"name": tool, "arguments": dict(arguments)}
            return await self._upstream.relay(context, params.model_copy(update=changes))

        resumed = bool(params.input_responses or params.request_state)
        async with self._turn(name):
            answer = await self._gateway.acall(
                self._flows.call_tool, send, tool=name, arguments=given, resumed=resumed
            )
        if not isinstance(answer, Recalled):
            return answer
        fields: dict[str, Any] = {"recall_id": self._feedback.bridge.recall_id(answer)}
        if answer.made_ids:
            fields["memory_ids"] = list(answer.made_ids)
        note = recall_note(fields["recall_id"], answer.id_field, answer.made_ids, answer.advice)
        return with_recall(answer.result, note, fields)

    async def read_resource(self, context: Context, params: types.ReadResourceRequestParams) -> Any:
        send = partial(self._upstream.relay, context, params)
        return await self._gateway.acall(self._flows.read_resource, send)

    def _turn(self, tool: str) -> AbstractAsyncContextManager[Any]:
        if tool in self._preset.searches:
            return self._feedback.bridge.turn(rater=self._feedback.rater)
        return self._feedback.writing() if tool in self._preset.writes else nullcontext()

    def _as_listed(self, tool: types.Tool) -> types.Tool:
        if tool.name in OUR_TOOLS:
            return tool.model_copy(update={"name": _RENAMED[tool.name]})
        return allowing_recall(tool) if tool.name in self._preset.searches else tool


async def _all_tools(client: Client) -> dict[str, types.Tool]:
    tools, cursor = {}, None
    for _ in range(_MAX_TOOL_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools.update({tool.name: tool for tool in page.tools})
        if not (cursor := page.next_cursor):
            break
    return tools
