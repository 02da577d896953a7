"""Turns, which are the caller's own ids for groups of recalls, and which of them the running code is inside.

A context variable says that, except in a generator that is resumed in another context each time, as
Starlette does with a sync one. So a block that is opened in a generator is also known by its frame.
"""

import contextlib
import inspect
import json
import sys
import time
from collections.abc import AsyncIterable, AsyncIterator, Collection, Iterable, Iterator, Mapping
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Self, TypeVar, overload

from .._learning.meaning import Meaning
from .._ledger import Ledger
from .._ledger.searching import turns
from .._model.records import RATER, new_id, turn_key
from .._model.say import Address
from .._model.validation import check_id
from .._model.values import Id
from .._runtime.twins import document_twins, twin
from .._runtime.workers import Budget, running_loop
from ..errors import InvalidInputError, LimitExceededError
from .recorder import Recorder, turn_note

T = TypeVar("T")

_GENERATOR = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
_LOST_WITHIN_SECONDS = 10
_LOST_TURN = (
    "A generator searched outside any turn, just after a turn had ended. If the generator "
    "was made inside that turn, its recalls cannot be rated by the turn's id. Return turn.stream(generator), "
    "or open the turn inside the generator."
)
_DEEPEST_CONTEXT = 32
_ENCODER = json.JSONEncoder(default=str)


@document_twins
class Turn:
    """Files the recalls made inside a `with` block under one id. `Bridge.turn` makes it.

    Its methods still work after the block, and on a turn opened again by id. They run while an agent is
    answering, so like a search they log a ledger failure and go on, and are written when it is back.

    A turn belongs to one user: the same id under another is another turn. As a target, a `Turn` means its
    user's.

    Turns nest, and follow `contextvars`. Tasks inherit them and plain threads do not, so enter `with
    turn:` again in a thread. A turn in which nothing was searched is stored too, and an outcome on it
    blames nothing.

    Attributes:
        id: The turn's id.
        user: Whose turn it is, if that was given.
    """

    def __init__(
        self,
        turn_id: Id | None,
        context: Mapping[str, Any] | None,
        user: Id | None,
        rater: Id | None,
        recorder: Recorder,
        if_searched: bool = False,
        unverified: Collection[str] = (),
    ) -> None:
        self.id = new_id("tn") if turn_id is None else check_id("A turn id", turn_id)
        self.user = None if user is None else check_id("user", user)
        self._ids = [self.id]
        self._context = check_context(context) if context else {}
        if rater is not None:
            self._context[RATER] = check_id("rater", rater)
        self._recorder, self._off_the_loop = recorder, recorder.ledger.workers.serve
        self._entered: list[Block] = []
        # The user and every scope searched: erasing any of them takes this turn's unwritten records.
        self._scopes = {self.user} if self.user else set()
        self._searched_by: set[str] = set()  # an inner or an outer turn may be the one that names the user
        self._began_at = time.time()
        # Under `if_searched` it is not stored if it ends empty, as that of a refused request does.
        self._is_known = if_searched
        self._streams = False
        # Scopes whose candidates come from someone with no say there, who may have made them up.
        self._unverified = unverified

    def __enter__(self) -> Self:
        return self._enter(sys._getframe().f_back, may_wait=running_loop() is None)

    def __exit__(self, kind: object = None, *details: object) -> None:
        block = self._leave()
        # A dropped generator is closed by the garbage collector, which may have interrupted a write.
        self._finish(may_wait=block.may_wait and kind is not GeneratorExit)

    async def __aenter__(self) -> Self:
        return self._enter(sys._getframe().f_back, may_wait=True)

    async def __aexit__(self, kind: type[BaseException] | None = None, *details: object) -> None:
        self._leave()
        if kind and not issubclass(kind, Exception):
            self._note_if_empty()
        elif not self._is_known or len(self._recorder.ledger.pending):
            await self._off_the_loop(self._finish)

    @overload
    def stream(self, chunks: AsyncIterable[T]) -> AsyncIterator[T]: ...
    @overload
    def stream(self, chunks: Iterable[T]) -> Iterator[T]: ...
    def stream(self, chunks: AsyncIterable[T] | Iterable[T]) -> AsyncIterator[T] | Iterator[T]:
        """Yields the same `chunks`, sync or async, and keeps the searches made for them in this turn.

        A generator runs only as it is read. Use this for one that is read after the `with` block has ended,
        such as the body of a streaming response.
        """
        if not isinstance(chunks, AsyncIterable | Iterable):
            raise InvalidInputError(
                f"chunks must be a generator or an iterable, not {type(chunks).__name__}."
            )
        self._streams = True
        if isinstance(chunks, AsyncIterable):
            return self._astream(aiter(chunks))
        return self._stream(iter(chunks))

    def add_id(self, other_id: Id) -> None:
        """Makes `other_id`, such as the answer's message id, stand for this turn's recalls too."""
        other_id = check_id("A turn id", other_id)
        if other_id not in self._ids:
            self._ids.append(other_id)
        self._recorder.amend(
            "add an id to a turn", turns.alias(self.id, self._whose(), other_id), [self.id, other_id]
        )

    def drop(self, recall: object) -> None:
        """Leaves out a `recall` that the model never saw, given as its result or its id."""
        target = self._recorder.results.id_of(recall)
        self._recorder.amend("drop a recall from a turn", turns.drop(self.id, target), [*self._ids, target])

    def annotate(self, context: Mapping[str, Any]) -> None:
        """Adds `context`: JSON facts that a vendor's feedback route needs and that are known only now."""
        checked = check_context(context)
        self._context = {**self._context, **checked}
        self._recorder.amend("annotate a turn", turns.annotate(self.id, self._whose(), checked), [*self._ids])

    aadd_id = twin(add_id)
    adrop = twin(drop)
    aannotate = twin(annotate)

    def _whose(self) -> list[str]:
        return sorted(self._searched_by or {self.user or ""})

    def _enter(self, caller: FrameType | None, *, may_wait: bool) -> Self:
        block = Block(self, may_wait)
        block.enter(caller)
        self._entered.append(block)
        return self

    def _leave(self) -> "Block":
        block = ([each for each in open_blocks() if each in self._entered] or self._entered)[-1]
        self._entered.remove(block)
        block.leave()
        return block

    def _finish(self, *, may_wait: bool = True) -> None:
        """Makes the turn's id work in any process. On an event loop it does not wait for that."""
        self._note_if_empty()
        if may_wait and running_loop() is None:
            self._recorder.wait_for(self._ids)

    def _note_if_empty(self) -> None:
        """Stores a turn that searched nothing, so that a thumb on it differs from one on a mistyped id."""
        if self._is_known or self._entered:
            return
        if not self._streams:
            self._recorder.empty_turn_ended_at = time.monotonic()
        self._note()

    def _note(self) -> None:
        self._is_known = True
        note = turn_note([*self._ids], self.user, incomplete=False)
        note.at = self._began_at  # so that it does not bring back a user who was erased during the turn
        self._recorder.ledger.pending.defer(note)

    def _stream(self, chunks: Iterator[T]) -> Iterator[T]:
        block = Block(self, may_wait=running_loop() is None)
        try:
            while True:
                # Anew for each chunk: the reader may use another context, and its own work is not ours.
                with reopened((block,)):
                    try:
                        chunk = next(chunks)
                    except StopIteration:
                        break
                yield chunk
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        self._finish()

    async def _astream(self, chunks: AsyncIterator[T]) -> AsyncIterator[T]:
        block = Block(self, may_wait=True)
        try:
            while True:
                with reopened((block,)):
                    try:
                        chunk = await anext(chunks)
                    except StopAsyncIteration:
                        break
                yield chunk
        finally:
            if hasattr(chunks, "aclose"):
                await chunks.aclose()
        await self._off_the_loop(self._finish)


@dataclass(eq=False)
class Block:
    """One `with turn:`. Threads may each be inside the same turn."""

    turn: Turn
    may_wait: bool
    """Whether its end may wait for the ledger. A plain `with` on an event loop must not."""
    generator: FrameType | None = None
    token: Token[tuple["Block", ...]] = field(init=False)
    abandoned: bool = False

    def enter(self, caller: FrameType | None) -> None:
        """`caller` is the frame that holds the `with` statement."""
        self.token = _in_context.set((*open_blocks(), self))
        # A helper made with `contextmanager`, or an ExitStack, opens the block for its own caller.
        while caller and (_is_contextlib(caller) or _is_contextlib(caller.f_back)):
            caller = caller.f_back
        if caller and caller.f_code.co_flags & _GENERATOR:
            self.generator = caller
            _in_generators[caller] = (*_in_generators.get(caller, ()), self)

    def leave(self) -> None:
        here = _in_context.get()
        try:
            _in_context.reset(self.token)
        except ValueError:
            # A generator may end in another context than the one that it started in. Left open there, this
            # turn would take in the recalls of whoever is served next.
            self.abandoned = True
        # Generators need not leave their blocks in the order in which they entered them.
        _in_context.set(tuple(each for each in here if each is not self))
        if frame := self.generator:
            self.generator = None
            if others := tuple(each for each in _in_generators.pop(frame) if each is not self):
                _in_generators[frame] = others


_in_context: ContextVar[tuple[Block, ...]] = ContextVar("feedbackbridge_turns", default=())
_in_generators: dict[FrameType, tuple[Block, ...]] = {}


def open_blocks() -> tuple[Block, ...]:
    """Lists the blocks around the running code, outermost first."""
    blocks = _in_context.get()
    if _in_generators:
        resumed = [each for frame in reversed([*_stack()]) for each in _in_generators.get(frame, ())]
        blocks = tuple(dict.fromkeys((*blocks, *resumed)))
    return tuple(each for each in blocks if not each.abandoned) if blocks else ()


@contextlib.contextmanager
def reopened(earlier: tuple[Block, ...]) -> Iterator[None]:
    """Lets work that is resumed later, such as reading a stream, count towards the turns open earlier."""
    token = _in_context.set(tuple(dict.fromkeys((*earlier, *_in_context.get()))))
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # a dropped task is closed in another context
            _in_context.reset(token)


def _stack() -> Iterator[FrameType]:
    """Yields the frames of this generator's callers, innermost first."""
    frame = sys._getframe().f_back
    while frame and (frame := frame.f_back):
        yield frame


def _is_contextlib(frame: FrameType | None) -> bool:
    return frame is not None and frame.f_globals is vars(contextlib)


class Caller:
    """One call into the bridge. It is made in the caller's own thread, where the open turns can be seen."""

    def __init__(self, turns: list[Turn], *, may_defer: bool, blocks: tuple[Block, ...] = ()) -> None:
        self.turns, self.blocks = turns, blocks
        """This ledger's open turns and every ledger's open blocks, outermost first."""
        self.may_defer = may_defer
        """Whether its recalls may be written after it has returned."""
        self.budget = Budget()
        self.at = self.since = time.time()
        """When the call began, which is before the vendor was asked, and when it or its oldest turn did."""
        self.user: str | None = None
        """The user of the innermost turn that has one."""
        for turn in turns:
            self.user, self.since = turn.user or self.user, min(self.since, turn._began_at)
        self.rated_is_fresh = False
        """This call has just asked the ledger whether its source has outcomes."""
        self.meanings: dict[str, Meaning | None] = {}
        """The embeddings of its queries."""

    @classmethod
    def here(cls, recorder: Recorder, *, may_defer: bool = False) -> Self:
        blocks, turns = open_blocks(), []
        for block in blocks:
            if block.turn._recorder.ledger is recorder.ledger:
                turns.append(block.turn)
                may_defer = may_defer and block.may_wait
        return cls(turns, may_defer=may_defer or recorder.ledger.pending.defers_all, blocks=blocks)

    @property
    def turn_ids(self) -> list[str]:
        return [each for turn in self.turns for each in turn._ids]

    @property
    def turn_key(self) -> str | None:
        """Names the outermost turn, which is the unit that a comparison assigns."""
        return turn_key(self.turns[0].id, self.turns[0].user) if self.turns else None

    def note_search(self, scopes: set[str]) -> set[str]:
        """Tells the turns of a search. Gives all their scopes, in a set that later searches add to."""
        for turn in self.turns:
            turn._is_known = True
            turn._searched_by.add(self.user or "")
            self.turns[0]._scopes |= turn._scopes | scopes
        return self.turns[0]._scopes if self.turns else scopes

    def warn_if_turn_lost(self, recorder: Recorder) -> None:
        """Warns if a generator searches just after a turn ended empty: a thumb would silently pass it by."""
        is_suspect = not self.turns and recorder.empty_turn_ended_at > time.monotonic() - _LOST_WITHIN_SECONDS
        if is_suspect and any(frame.f_code.co_flags & _GENERATOR for frame in _stack()):
            recorder.warnings.warn(_LOST_TURN)


def open_turns(ledger: Ledger) -> list[Turn]:
    """Lists this ledger's open turns, outermost first."""
    return [each.turn for each in open_blocks() if each.turn._recorder.ledger is ledger]


def make_known(ledger: Ledger, target: str) -> None:
    """Lets the id of an open turn be a target before that turn has searched anything."""
    for turn in open_turns(ledger):
        if target in turn._ids and not turn._is_known:
            turn._note()


def address(recorder: Recorder, target: object, rater: str = "") -> Address:
    """Says which recall or whose turn a target is, once the ledger has all that this process knows of it.

    Of the users who share a turn id, the one meant is a `Turn`'s own, else the rater, else the open turn's.
    """
    if isinstance(target, Turn):
        return Address(recorder.target_id(target.id), target.user or rater, exact=bool(target.user))
    found, opened = recorder.target_id(target), open_turns(recorder.ledger)
    if recorder.results.get(target) is not None:
        return Address(found)
    user = next((turn.user for turn in reversed(opened) if turn.user), None)
    if user and (not rater or any(found in turn._ids for turn in opened)):
        return Address(found, user, exact=True)
    return Address(found, rater)


def check_context(context: Mapping[str, Any]) -> dict[str, Any]:
    try:
        checked: dict[str, Any] = json.loads(text := _ENCODER.encode(dict(context)))
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"context must be a mapping that JSON can hold: {error}.") from None
    if text.count("{") + text.count("[") <= _DEEPEST_CONTEXT:
        return checked  # as is every search's, which need not be walked
    # What is barely shallow enough here would overflow the stack where it is stored or read.
    level: list[Any] = [checked]
    for _ in range(_DEEPEST_CONTEXT):
        nested = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [each for values in nested for each in values if isinstance(each, dict | list)]):
            return checked
    raise LimitExceededError(f"context is nested more than {_DEEPEST_CONTEXT} deep. Flatten it.")
