"""Middleware for `create_agent`."""

import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from feedbackbridge import Bridge, FeedbackBridgeError, InvalidInputError, Turn

from .._failures import log, logged, recording
from .._memories import Memories, Shared, render
from .._twins import either, either_in, run
from .._users import turn_user
from ._scope import Scope, require_scope, run_user_id
from ._tools import RECALL_TOOL

_EXPIRED = "These results are from an earlier turn and were removed. Search again for current ones."

_ToolResult = ToolMessage | Command[Any]


class _TurnState(TypedDict):
    """Plain values only: it is checkpointed, and another process may resume the run."""

    id: str
    user: NotRequired[str | None]  # an older checkpoint has none
    scope: str | None
    question: str
    memories: str


class _State(AgentState[Any]):
    feedbackbridge_turn: NotRequired[Annotated[_TurnState | None, PrivateStateAttr]]


class MemoryMiddleware(AgentMiddleware[_State, Any, Any]):
    """Recalls once a turn, and makes the id of the answer stand for every recall behind it.

    Under `Bridge(record_answers=True)` it also records each answer, and the message that follows it. It
    takes the run's `user_id`, never `scope`, as the user of the turn.

    It searches with the text of the last user message. The memories are appended to the system message of
    each model call, one quoted string a line, so they never enter the message history. An agent takes one
    `MemoryMiddleware`. List it first if other middleware replaces the answer in `after_agent`. A ledger
    failure never ends a run, unless the bridge is `strict`.

    Args:
        bridge: The bridge that wrapped `client`.
        client: Any wrapped client. Without one nothing is injected, and the answer's id stands for the
            recalls that tools made.
        scope: Whose memories to use: a string, or a function of the run's config, which may give None
            for a run without memory. By default the `user_id` of the run's context or `configurable`.
        shared: Scopes to search for every user, such as "handbook". On Mem0 a name may be an `agent_id` or
            a `user_id`, and "app_id=shop" names any other kind. Nothing is written to them.
        k: How many memories to inject from each scope.
        remember: Write each exchange to the vendor. "user" leaves out the answer, which may repeat a
            bad memory in new words. The write ends before the run returns. If it fails, it is logged as an
            error and is not retried.
        on_vendor_error: Whether a failed search ends the run, or is logged and the run goes on.
        expire_tools: Tools whose results from earlier turns are kept from the model, since they may
            hold a memory that has been withheld by now. The model gets a note to search again, and the
            stored history is not changed. Add your own retriever tools.
    """

    state_schema = _State

    def __init__(
        self,
        bridge: Bridge,
        client: object = None,
        *,
        scope: Scope = None,
        shared: Shared = (),
        k: int = 5,
        remember: bool | Literal["user"] = False,
        on_vendor_error: Literal["raise", "log"] = "raise",
        expire_tools: Collection[str] = (RECALL_TOOL, "search_memory"),
    ) -> None:
        if remember not in (True, False, "user"):
            raise InvalidInputError(f"remember must be True, False or 'user', not {remember!r}.")
        if (remember or shared) and client is None:
            raise InvalidInputError(
                f"{'remember' if remember else 'shared'} needs a client. Pass bridge.wrap(client)."
            )
        if on_vendor_error not in ("raise", "log"):
            raise InvalidInputError(f"on_vendor_error must be 'raise' or 'log', not {on_vendor_error!r}.")
        self._bridge, self._client, self._scope = bridge, client, scope
        self._memories = Memories(bridge, client, shared, k)
        self._remember, self._on_vendor_error = remember, on_vendor_error
        self._expire_tools = {expire_tools} if isinstance(expire_tools, str) else set(expire_tools)

    # Recalling

    def before_agent(self, state: _State, runtime: Any) -> dict[str, Any]:
        return run(self._recall(state))

    async def abefore_agent(self, state: _State, runtime: Any) -> dict[str, Any]:
        return await self._recall(state)

    async def _recall(self, state: _State) -> dict[str, Any]:
        turn, messages = self._bridge.turn(user=turn_user(self._bridge, run_user_id())), state["messages"]
        scope, start = None if self._client is None else require_scope(self._scope), _turn_start(messages)
        question = "" if start is None else messages[start].text.strip()
        before = messages[start - 1] if start else None
        if self._bridge.record_answers and isinstance(before, AIMessage) and before.id:
            with recording():
                answered = self._bridge.turn(before.id, user=turn.user)
                await either(self._bridge, "record_followup", answered, question)
        memories = await self._search(question, scope, turn) if question else ""
        facts = _TurnState(id=turn.id, user=turn.user, scope=scope, question=question, memories=memories)
        return {"feedbackbridge_turn": facts}

    async def _search(self, question: str, scope: str | None, turn: Turn) -> str:
        try:
            return render(await self._memories.search(question, scope, turn))
        except Exception as error:
            # Our own errors get here only from a mistake in the set-up, or from a strict bridge.
            if self._on_vendor_error == "raise" or isinstance(error, FeedbackBridgeError):
                raise
            log.warning("The memory search failed with %s; answering without it.", type(error).__name__)
            return ""

    # Answering

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        with self._turn(request.state) as turn:
            response = handler(self._with_memories(request))
        run(_naming(turn, response.result))
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        with self._turn(request.state) as turn:
            response = await handler(self._with_memories(request))
        await _naming(turn, response.result)
        return response

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _ToolResult]
    ) -> _ToolResult:
        with self._turn(request.state):
            return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_ToolResult]]
    ) -> _ToolResult:
        with self._turn(request.state):
            return await handler(request)

    def _turn(self, state: Any) -> Turn:
        # Each step of a graph has a context of its own, so each opens the turn again.
        facts = state.get("feedbackbridge_turn")
        return self._bridge.turn(facts["id"], user=facts.get("user")) if facts else self._bridge.turn()

    def _with_memories(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        start = _turn_start(request.messages) or 0
        earlier = [self._expired(message) for message in request.messages[:start]]
        request = request.override(messages=[*earlier, *request.messages[start:]])
        facts: Any = request.state.get("feedbackbridge_turn")
        if facts and facts["memories"]:
            return request.override(system_message=_extended(request.system_message, facts["memories"]))
        return request

    def _expired(self, message: AnyMessage) -> AnyMessage:
        if isinstance(message, ToolMessage) and message.name in self._expire_tools:
            return message.model_copy(update={"content": _EXPIRED, "artifact": None})
        return message

    # Finishing. The last message may not be the model's: a tool or other middleware can end the run.

    def after_agent(self, state: _State, runtime: Any) -> dict[str, Any]:
        return run(self._finish(state))

    async def aafter_agent(self, state: _State, runtime: Any) -> dict[str, Any]:
        return await self._finish(state)

    async def _finish(self, state: _State) -> dict[str, Any]:
        turn, facts, last = self._turn(state), state.get("feedbackbridge_turn"), state["messages"][-1:]
        await _naming(turn, last)
        answer = next((each for each in last if isinstance(each, AIMessage) and each.text), None)
        if self._bridge.record_answers and answer and not answer.tool_calls:
            with recording():
                await either(self._bridge, "record_answer", turn.id, str(answer.text))
        if self._remember and facts and facts["scope"] and facts["question"]:
            exchange = [{"role": "user", "content": facts["question"]}]
            if answer and self._remember != "user":
                exchange.append({"role": "assistant", "content": str(answer.text)})
            # Raising now would cost the user an answer that is already there.
            with logged("The exchange was not written to memory", logging.ERROR):
                # Outside the turn, the user's words would be the program's, and could end a shared hold.
                await either_in(turn, self._bridge, "remember", self._client, exchange, scope=facts["scope"])
        return {"feedbackbridge_turn": None}


def _turn_start(messages: Sequence[AnyMessage]) -> int | None:
    return next((n for n in reversed(range(len(messages))) if isinstance(messages[n], HumanMessage)), None)


async def _naming(turn: Turn, messages: Sequence[Any]) -> None:
    for message in messages:
        with logged("Outcomes cannot be reported by this message's id", only=InvalidInputError):
            await either(turn, "add_id", message.id or turn.id)


def _extended(system: SystemMessage | None, memories: str) -> SystemMessage:
    """The memories go last, so that a provider's cache of the fixed prompt still applies."""
    if system is None:
        return SystemMessage(memories)
    if isinstance(system.content, str):
        return system.model_copy(update={"content": f"{system.content}\n\n{memories}"})
    return system.model_copy(update={"content": [*system.content, {"type": "text", "text": memories}]})
