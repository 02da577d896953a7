"""A memory server of our own, over any wrapped vendor client."""

import logging
from contextlib import nullcontext
from dataclasses import replace
from importlib import metadata
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server
from pydantic import BaseModel, Field

from feedbackbridge import Bridge

from .._prompt import as_data
from .._tools import NOT_BLANK, Query, ToolArguments
from ._arguments import input_schema, run_tool
from ._feedback import INSTRUCTIONS, OUR_TOOLS, Feedback, recall_note
from ._results import text_result

log = logging.getLogger("feedbackbridge")

_RECALL, _REMEMBER = "memory_recall", "memory_remember"


class _Query(ToolArguments):
    query: Query
    limit: int = Field(default=5, ge=1, le=50, description="How many memories to return at most.")


class _Fact(ToolArguments):
    text: str = Field(pattern=NOT_BLANK, description="One fact, worded so that it stands alone.")


class _Memory(BaseModel):
    id: str
    text: str


class _Memories(BaseModel):
    recall_id: str
    memories: list[_Memory]


def memory_server(
    bridge: Bridge, feedback: Feedback, client: object, *, scope: str, embedded: bool = False
) -> Server[Any]:
    """The scope is fixed here, so that a model cannot read or write another user's memories."""
    # An embedded store is not safe to use from two threads.
    turn = anyio.Lock() if embedded else nullcontext()
    feedback = replace(feedback, client=client, client_lock=turn, own_scopes={scope})

    async def recall(asked: _Query) -> types.CallToolResult:
        async with turn, bridge.turn(rater=feedback.rater):
            found = await bridge.asearch(client, asked.query, scope=scope, k=asked.limit)
        # A vendor may have another name for the scope.
        feedback.own_scopes.update(each.scope for each in (await bridge.aexplain(found)).recalls)
        memories = [_Memory(id=each.id, text=each.text) for each in found.items]
        lines = [f"- [{each.id}] {as_data(each.text)}" for each in memories] or ["No memories found."]
        note = recall_note(found.id, "id in brackets" if memories else None)
        return text_result(
            "\n".join([*lines, "", note]), _Memories(recall_id=found.id, memories=memories).model_dump()
        )

    async def remember(fact: _Fact) -> types.CallToolResult:
        async with turn, feedback.writing():
            await bridge.aremember(client, fact.text, scope=scope)
        return text_result("Sent to memory.")

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[*_tools(embedded), *feedback.tools(open_world=not embedded)])

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = params.arguments or {}
        if params.name in OUR_TOOLS:
            return await feedback.call(params.name, arguments)
        try:
            if params.name == _RECALL:
                return await run_tool(_Query, arguments, recall)
            if params.name == _REMEMBER:
                return await run_tool(_Fact, arguments, remember)
        except Exception as error:
            # A vendor's message can hold request headers, so neither the model nor the log gets it.
            status = getattr(error, "status_code", None)
            cause = f"{type(error).__name__}{f' (HTTP {status})' if isinstance(status, int) else ''}"
            log.warning("%s failed in the vendor's client: %s", params.name, cause)
            return text_result(f"The memory store failed: {cause}.", is_error=True)
        raise MCPError(types.INVALID_PARAMS, f"Unknown tool {params.name!r}.")

    return Server(
        "feedbackbridge",
        version=metadata.version("feedbackbridge"),
        instructions=f"Look up what is known with {_RECALL}, and save facts with {_REMEMBER}. {INSTRUCTIONS}",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _tools(embedded: bool) -> list[types.Tool]:
    return [
        types.Tool(
            name=_RECALL,
            title="Recall memories",
            description="Search long-term memory. Returns the best memories first, and a recall_id.",
            input_schema=input_schema(_Query),
            output_schema=_Memories.model_json_schema(),
            annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=not embedded),
        ),
        types.Tool(
            name=_REMEMBER,
            title="Remember a fact",
            description="Save a fact to long-term memory.",
            input_schema=input_schema(_Fact),
            annotations=types.ToolAnnotations(
                read_only_hint=False,
                # Vendors that extract facts may rewrite or retire older ones.
                destructive_hint=not embedded,
                idempotent_hint=False,
                open_world_hint=not embedded,
            ),
        ),
    ]
