"""Memory for agents. They read it before each model call, and once more after they have answered."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, NoReturn, Self, TypeAlias
from uuid import UUID
from weakref import WeakKeyDictionary

from cachetools import LRUCache
from llama_index.core.llms import ChatMessage, MessageRole
from llama_index.core.memory import BaseMemory, BaseMemoryBlock
from llama_index.core.tools import FunctionTool
from llama_index.core.workflow import Context
from llama_index_instrumentation.dispatcher import active_instrument_tags
from pydantic import Field, PositiveInt, PrivateAttr, SerializeAsAny

from feedbackbridge import Bridge, FeedbackBridgeError, InvalidInputError, UnsupportedClientError

from .._failures import recording
from .._memories import Memories, Shared, render
from .._tools import CORRECT, STATEMENT_DESCRIPTION, Corrector, Statement, not_recorded
from .._users import Speaker, scope_text, turn_user

# LlamaIndex passes no per-run settings down, so a function, such as a ContextVar's `get`, stands in.
Scope: TypeAlias = str | Callable[[], str | int | UUID | None]

# Guards every cache here, since runs may share a block across threads.
_LOCK = threading.Lock()
# Per turn id and user, the one session and question that it served, or None if there were several. All the
# blocks of a bridge share it, since a program may build new ones for each message.
_served: WeakKeyDictionary[Bridge, LRUCache[object, tuple[object, str] | None]] = WeakKeyDictionary()


def find_scope(scope: Scope | None) -> str | None:
    return scope_text(scope() if callable(scope) else scope)


def _recent() -> LRUCache[Any, Any]:
    return LRUCache(1024)


class _Asked(NamedTuple):
    """A question that a block searched for."""

    question: str
    searches: str
    """An id that stands for the block's own searches."""
    turn_id: str | None
    user: str | None


class MemoryBlock(BaseMemoryBlock[str]):
    """Recalls from any wrapped client once a turn, for `Memory.from_defaults(memory_blocks=[...])`.

    `scope` is a string, or a function that may give None for a run without memory. By default it is the
    `Memory`'s `session_id`. With `accept_short_term_memory=True`, messages that overflow the chat
    history are written to the vendor. Under `Bridge(record_answers=True)` each answer is recorded for the
    searches of its turn, with the message that follows it, and a `session_id` that serves as the scope is
    taken as the turn's user.

    `shared` names scopes to search for every user, such as "handbook". On Mem0 a name may be an `agent_id` or
    a `user_id`, and "app_id=shop" names any other kind. Nothing is written to them. `k` is for each scope.

    It searches with the text of the last user message, and shows the same `k` memories after each tool
    call, as quoted strings with no ids. It does not search when an agent reads its memory once more after
    the answer, so a turn holds only what the model saw. The block is never truncated, so `priority` must
    stay 0.

    A short chat never overflows. To write every exchange, call `Bridge.aremember` after the run. A
    vendor's error ends the run. A ledger failure does not, unless the bridge is `strict`.
    """

    name: str = "long_term_memory"
    # A truncated block would be rated for memories that the model never saw. Use `k` to save room.
    priority: Literal[0] = 0
    accept_short_term_memory: bool = False

    bridge: Bridge = Field(exclude=True)
    client: Any = Field(exclude=True)
    scope: Scope | None = Field(default=None, exclude=True)
    shared: Shared = ()
    k: PositiveInt = 5

    _memories: Memories = PrivateAttr()
    # Per run, session and scope: the question being answered, and what was recalled for it. Searching
    # again after each tool call would make one thumb count as many.
    _open: LRUCache[tuple[object, ...], tuple[str, str]] = PrivateAttr(default_factory=_recent)
    # Per session and scope: the last question and its recall, until the user writes again.
    _last: LRUCache[tuple[object, str | None], _Asked] = PrivateAttr(default_factory=_recent)

    def model_post_init(self, context: Any, /) -> None:
        self._memories = Memories(self.bridge, self.client, self.shared, self.k)

    def speaker(self, session: object) -> Speaker:
        """Says whose memories a session uses, and who its user is."""
        scope = self._scope_of(session)
        # A `scope` that was set may be a handbook, a tenant or an agent, so it names no user.
        return Speaker(scope, turn_user(self.bridge, scope if self.scope is None else None))

    async def _aget(self, messages: list[ChatMessage] | None = None, **block_kwargs: Any) -> str:
        session, messages = block_kwargs.get("session_id"), messages or []
        scope, user = self.speaker(session)
        if scope is None and not self.shared:
            return ""
        await self._record(session, scope, messages)
        run = active_instrument_tags.get().get("llamaindex.run_id")
        with _LOCK:
            earlier = self._open.pop((run, session, scope), None)
        questions = [message for message in messages if message.role == MessageRole.USER]
        if _is_answered(messages) or not questions or not (question := _text(questions[-1])):
            return ""
        if run and earlier and earlier[0] == question and _follows_a_tool(messages):
            content = earlier[1]
        else:
            target, content = await self._search(question, scope, user)
            if self.bridge.record_answers:
                self._note_question(session, scope, question, target, user)
        with _LOCK:
            self._open[run, session, scope] = question, content
        return content

    async def _search(self, question: str, scope: str | None, user: str | None) -> tuple[str, str]:
        """Gives an id that stands for all its searches, and the text for the prompt."""
        is_new = user and all(turn.user != user for turn in self.bridge.open_turns)
        turn = self.bridge.turn(user=user) if is_new or self.shared else None
        found = await self._memories.search(question, scope, turn)
        return turn.id if turn and self.shared else found[0].recall_id, render(found)

    def _note_question(
        self, session: object, scope: str | None, question: str, searches: str, user: str | None
    ) -> None:
        """Ties a question to the turn that is open now. Its answer may be read only after that has ended."""
        turn_id = self.bridge.open_turns[-1].id if self.bridge.open_turns else None
        with _LOCK:
            self._last[session, scope] = _Asked(question, searches, turn_id, user)
            if turn_id:
                served, this = _served.setdefault(self.bridge, _recent()), (session, question)
                served[turn_id, user] = this if served.get((turn_id, user), this) == this else None

    async def _record(self, session: object, scope: str | None, messages: Sequence[ChatMessage]) -> None:
        """Records what the history holds after the last question: its answer, and then the follow-up.

        An agent reads its memory straight after the answer, and a chat engine only with the next message.
        """
        with _LOCK:
            last = self._last.get((session, scope))
            served = last and last.turn_id and _served[self.bridge].get((last.turn_id, last.user))
        if last is None:
            return
        said = [m for m in messages if m.role in (MessageRole.USER, MessageRole.ASSISTANT)]
        followup = said.pop() if said and said[-1].role == MessageRole.USER else None
        asked = next((_text(m) for m in reversed(said) if m.role == MessageRole.USER), None)
        if asked != last.question or not _is_answered(said) or _calls_a_tool(said[-1]):
            return
        # A turn may span several questions, whose answers must be kept apart.
        is_whole_turn = served == (session, last.question)
        target = self.bridge.turn(last.turn_id, user=last.user) if is_whole_turn else last.searches
        with recording():
            await self.bridge.arecord_answer(target, _text(said[-1]))
            if followup is not None:
                await self.bridge.arecord_followup(target, _text(followup))

    async def _aput(self, messages: list[ChatMessage]) -> None:
        said = [m for m in messages if m.role in (MessageRole.USER, MessageRole.ASSISTANT) and _text(m)]
        if said and (scope := self._scope_of(said[0].additional_kwargs.get("session_id"))):
            exchange = [{"role": message.role.value, "content": _text(message)} for message in said]
            await self.bridge.aremember(self.client, exchange, scope=scope)

    def _scope_of(self, session: object) -> str | None:
        if self.scope is not None:
            return find_scope(self.scope)
        if session is None:
            raise InvalidInputError("Say whose memories to use: set scope=..., or pass a session_id.")
        return scope_text(session)


def correction_tool(*, rater: str = "agent") -> FunctionTool:
    """The tool `memory_correct(text, replaces)`, for an agent whose memory has a `MemoryBlock`.

    It takes the client, the scopes and the user from the block of each run, so one agent serves every user.
    Corrections are filed under `rater`. Outside the user's own scope, they wait for review.
    """

    async def correct(ctx: Context, text: str, replaces: str | None = None) -> str:
        memory = await ctx.store.get("memory", default=None)
        blocks = [each for each in getattr(memory, "memory_blocks", ()) if isinstance(each, MemoryBlock)]
        if len(blocks) != 1:
            raise InvalidInputError(
                f"correction_tool needs one MemoryBlock in the run's memory, not {len(blocks)}. "
                "Give that block any further scopes as shared=."
            )
        [block] = blocks
        corrector = Corrector(block.bridge, block.client, block.shared, rater)
        try:
            return await corrector.correct(block.speaker(memory.session_id), text, replaces)
        except FeedbackBridgeError as error:
            return not_recorded(error)

    return FunctionTool.from_defaults(
        async_fn=correct, name=CORRECT, description=STATEMENT_DESCRIPTION, fn_schema=Statement
    )


class SkipFinalSearch(BaseMemory):
    """Wraps a memory that searches whenever it is read, such as the official `Mem0Memory`.

    The read after the answer gives the chat history alone, so a turn holds only recalls that the
    model saw.
    """

    memory: SerializeAsAny[BaseMemory]

    def __init__(self, memory: BaseMemory) -> None:
        super().__init__(memory=memory)  # type: ignore[call-arg]

    @classmethod
    def class_name(cls) -> str:
        return "SkipFinalSearch"

    @classmethod
    def from_defaults(cls, **kwargs: Any) -> Self:
        return cls(**kwargs)

    def to_dict(self, **kwargs: Any) -> NoReturn:
        # A saved Context then leaves it out, as it does a `Memory`, and takes the one passed to the next
        # run. A `Mem0Memory` would be restored without its client.
        raise UnsupportedClientError("This memory holds a client and cannot be saved. Pass it to each run.")

    def get(self, input: str | None = None, **kwargs: Any) -> list[ChatMessage]:
        if input is None and _is_answered(self.get_all()):
            return self._history()
        return self.memory.get(input=input, **kwargs)

    def _history(self) -> list[ChatMessage]:
        # Unlike `get_all`, the memory that holds the history keeps to its token limit.
        primary = getattr(self.memory, "primary_memory", None)
        return primary.get() if isinstance(primary, BaseMemory) else self.get_all()

    def get_all(self) -> list[ChatMessage]:
        return self.memory.get_all()

    def put(self, message: ChatMessage) -> None:
        self.memory.put(message)

    def put_messages(self, messages: list[ChatMessage]) -> None:
        self.memory.put_messages(messages)

    def set(self, messages: list[ChatMessage]) -> None:
        self.memory.set(messages)

    def reset(self) -> None:
        self.memory.reset()


def _calls_a_tool(message: ChatMessage) -> bool:
    blocks = (block.block_type for block in message.blocks)
    return "tool_call" in blocks or bool(message.additional_kwargs.get("tool_calls"))


def _text(message: ChatMessage) -> str:
    return (message.content or "").strip()


def _is_answered(messages: Sequence[ChatMessage]) -> bool:
    return bool(messages) and messages[-1].role == MessageRole.ASSISTANT


def _follows_a_tool(messages: Sequence[ChatMessage]) -> bool:
    """After a tool call, an agent reads its memory with the stored question appended once more."""
    *earlier, last = messages
    if last.role == MessageRole.TOOL:
        return True
    return bool(earlier) and earlier[-1].role == last.role and _text(earlier[-1]) == _text(last)
