"""A memory server of our own, over any wrapped vendor client."""

from collections import deque
from contextlib import nullcontext
from dataclasses import replace
from importlib import metadata
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server
from pydantic import BaseModel, Field

from feedbackbridge import Bridge, FeedbackBridgeError, LedgerError

from .._failures import log
from .._memories import as_data
from .._tools import NOT_BLANK, Query, ToolArguments
from ._feedback import INSTRUCTIONS, Feedback, OwnTool, recall_note
from ._results import text_result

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
    feedback = replace(
        feedback, client=client, client_lock=turn, own_scopes={scope}, own_recalls=deque(maxlen=8)
    )

    async def recall(asked: _Query) -> types.CallToolResult:
        async with turn, bridge.turn(rater=feedback.rater):
            found = await bridge.asearch(client, asked.query, scope=scope, k=asked.limit)
        feedback.own_recalls.append(found.id)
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

    reads = types.ToolAnnotations(read_only_hint=True, open_world_hint=not embedded)
    # Vendors that extract facts may rewrite or retire older ones.
    writes = types.ToolAnnotations(
        read_only_hint=False,
        destructive_hint=not embedded,
        idempotent_hint=False,
        open_world_hint=not embedded,
    )
    searching = "Search long-term memory. Returns the best memories first, and a recall_id."
    saving = "Save a fact to long-term memory."
    tools = {
        _RECALL: OwnTool(_RECALL, "Recall memories", searching, _Query, _Memories, reads, recall),
        _REMEMBER: OwnTool(_REMEMBER, "Remember a fact", saving, _Fact, None, writes, remember),
        **feedback.tools(open_world=not embedded),
    }

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[each.listed() for each in tools.values()])

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool {params.name!r}.")
        try:
            return await tools[params.name].call(params.arguments or {})
        except Exception as error:
            # The ledger's message names its location, which is for the operator.
            if isinstance(error, FeedbackBridgeError) and not isinstance(error, LedgerError):
                return text_result(str(error), is_error=True)
            # A vendor's message can hold request headers, so neither the model nor the log gets it.
            status = getattr(error, "status_code", None)
            cause = f"{type(error).__name__}{f' (HTTP {status})' if isinstance(status, int) else ''}"
            log.warning("%s failed: %s", params.name, cause)
            return text_result(f"The memory store failed: {cause}.", is_error=True)

    return Server(
        "feedbackbridge",
        version=metadata.version("feedbackbridge"),
        instructions=f"Look up what is known with {_RECALL}, and save facts with {_REMEMBER}. {INSTRUCTIONS}",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
