"""Turns: the caller's own ids for groups of recalls."""

import json
import sys
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator, Mapping
from types import FrameType
from typing import Any, Self, TypeVar, overload

from .._ledger import Ledger
from .._ledger.searching import turns
from .._model.records import RATER
from .._model.say import Address
from .._model.validation import check_id
from .._model.values import Id
from .._runtime.twins import document_twins
from .._runtime.workers import Workers, running_loop
from ..errors import InvalidInputError, LimitExceededError
from . import blocks
from .recorder import Recorder, turn_note
from .results import RecentResults

T = TypeVar("T")


def open_turns(ledger: Ledger) -> list["Turn"]:
    """Lists this ledger's open turns, outermost first."""
    return [each.turn for each in blocks.open_blocks() if each.turn._recorder.ledger is ledger]


def make_known(ledger: Ledger, target: str) -> None:
    """Lets the id of an open turn be a target before that turn has searched anything."""
    for turn in open_turns(ledger):
        if target in turn._ids and not turn._is_known:
            turn._note()


def address(ledger: Ledger, results: RecentResults, target: object, rater: str | None = None) -> Address:
    """Says which recall or whose turn a target is, once the ledger has all that this process knows of it.

    Of the users who share a turn id, the one meant is a `Turn`'s own, else the rater, else the open turn's.
    """
    if isinstance(target, Turn):
        return Address(results.target_id(target.id), target.user or rater, exact=bool(target.user))
    found, opened = results.target_id(target), open_turns(ledger)
    if results.get(target) is not None:
        return Address(found)
    user = next((turn.user for turn in reversed(opened) if turn.user), None)
    if user and (not rater or any(found in turn._ids for turn in opened)):
        return Address(found, user, exact=True)
    return Address(found, rater)


_DEEPEST_CONTEXT = 32


def check_context(context: Mapping[str, Any]) -> dict[str, Any]:
    try:
        checked: dict[str, Any] = json.loads(json.dumps(dict(context), default=str))
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"context must be a mapping that JSON can hold: {error}.") from None
    # What is barely shallow enough here would overflow the stack where it is stored or read.
    level: list[Any] = [checked]
    for _ in range(_DEEPEST_CONTEXT):
        nested = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [each for values in nested for each in values if isinstance(each, dict | list)]):
            return checked
    raise LimitExceededError(f"context is nested more than {_DEEPEST_CONTEXT} deep. Flatten it.")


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
        turn_id: Id,
        context: Mapping[str, Any],
        *,
        recorder: Recorder,
        results: RecentResults,
        workers: Workers,
        user: Id | None = None,
        rater: Id | None = None,
    ) -> None:
        self.id = check_id("A turn id", turn_id)
        self.user = None if user is None else check_id("user", user)
        self._ids = [self.id]
        self._context = check_context(context) if context != {} else {}
        if rater is not None:
            self._context[RATER] = check_id("rater", rater)
        self._recorder, self._results, self._workers = recorder, results, workers
        self._entered: list[blocks.Block] = []
        # The user and every scope searched: erasing any of them takes this turn's unwritten records.
        self._scopes = {self.user} if self.user else set()
        self._searched_by: set[str] = set()  # an inner or an outer turn may be the one that names the user
        self._began_at = time.time()
        self._is_known = False
        self._streams = False
        # Scopes whose candidates come from someone with no say there, who may have made them up.
        self._unverified: frozenset[str] = frozenset()

    def __enter__(self) -> Self:
        return self._enter(sys._getframe().f_back, may_wait=running_loop() is None)

    def __exit__(self, kind: object = None, *details: object) -> None:
        block = self._leave()
        # A dropped generator is closed by the garbage collector, which may have interrupted a write.
        if block.may_wait and kind is not GeneratorExit and running_loop() is None:
            self._finish()
        else:
            self._note_if_empty()

    async def __aenter__(self) -> Self:
        return self._enter(sys._getframe().f_back, may_wait=True)

    async def __aexit__(self, kind: type[BaseException] | None = None, *details: object) -> None:
        self._leave()
        if kind and not issubclass(kind, Exception):
            self._note_if_empty()
        elif not self._is_known or len(self._recorder.ledger.pending):
            await self._workers.serve(self._finish)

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
        return (
            self._astream(aiter(chunks)) if isinstance(chunks, AsyncIterable) else self._stream(iter(chunks))
        )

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
        target = self._results.id_of(recall)
        self._recorder.amend("drop a recall from a turn", turns.drop(self.id, target), [*self._ids, target])

    def annotate(self, context: Mapping[str, Any]) -> None:
        """Adds `context`: JSON facts that a vendor's feedback route needs and that are known only now."""
        checked = check_context(context)
        self._context = {**self._context, **checked}
        self._recorder.amend("annotate a turn", turns.annotate(self.id, self._whose(), checked), [*self._ids])

    async def aadd_id(self, other_id: str) -> None:
        await self._workers.serve(self.add_id, other_id)

    async def adrop(self, recall: object) -> None:
        await self._workers.serve(self.drop, recall)

    async def aannotate(self, context: Mapping[str, Any]) -> None:
        await self._workers.serve(self.annotate, context)

    def _whose(self) -> list[str]:
        return sorted(self._searched_by or {self.user or ""})

    def _enter(self, caller: FrameType | None, *, may_wait: bool) -> Self:
        block = blocks.Block(self, may_wait)
        blocks.enter(block, caller)
        self._entered.append(block)
        return self

    def _leave(self) -> blocks.Block:
        block = ([each for each in blocks.open_blocks() if each in self._entered] or self._entered)[-1]
        self._entered.remove(block)
        blocks.leave(block)
        if block.opener and not self._streams:
            self._recorder.block_ended_at[block.opener] = time.monotonic()
        return block

    def _finish(self) -> None:
        """Makes the turn's id work in any process."""
        self._note_if_empty()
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
        block = blocks.Block(self, may_wait=running_loop() is None)
        try:
            while True:
                # Anew for each chunk: the reader may use another context, and its own work is not ours.
                with blocks.reopened((block,)):
                    try:
                        chunk = next(chunks)
                    except StopIteration:
                        break
                yield chunk
        finally:
            close: Callable[[], Any] = getattr(chunks, "close", lambda: None)
            close()
        if running_loop() is None:
            self._finish()
        else:
            self._note_if_empty()

    async def _astream(self, chunks: AsyncIterator[T]) -> AsyncIterator[T]:
        block = blocks.Block(self, may_wait=True)
        try:
            while True:
                with blocks.reopened((block,)):
                    try:
                        chunk = await anext(chunks)
                    except StopAsyncIteration:
                        break
                yield chunk
        finally:
            if hasattr(chunks, "aclose"):
                await chunks.aclose()
        await self._workers.serve(self._finish)
