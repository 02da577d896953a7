"""Turns: the caller's own ids for groups of recalls."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from typing import Any, Self

from .._ledger import Ledger
from .._model.validation import check_id
from .._runtime.twins import document_twins
from .._runtime.workers import Workers
from ..errors import InvalidInputError
from .results import RecentResults


@dataclass(eq=False)
class _Block:
    """One `with turn:`. Threads may each be inside the same turn."""

    turn: "Turn"
    token: Token[tuple["_Block", ...]] = field(init=False)
    abandoned: bool = False


_blocks: ContextVar[tuple[_Block, ...]] = ContextVar("feedbackbridge_turns", default=())


def open_turns(ledger: Ledger) -> list["Turn"]:
    """Lists this ledger's open turns, outermost first."""
    return [each.turn for each in _blocks.get() if each.turn._ledger is ledger and not each.abandoned]


def open_blocks() -> tuple[_Block, ...]:
    return _blocks.get()


@contextmanager
def reopened(earlier: tuple[_Block, ...]) -> Iterator[None]:
    """Lets work that is resumed later, such as reading a stream, count towards the turns open earlier."""
    current = _blocks.get()
    _blocks.set(tuple(dict.fromkeys((*earlier, *current))))
    try:
        yield
    finally:
        _blocks.set(current)


def check_context(context: Mapping[str, Any]) -> dict[str, Any]:
    try:
        checked: dict[str, Any] = json.loads(json.dumps(dict(context), default=str))
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"context must be a mapping that JSON can hold: {error}.") from None
    return checked


@document_twins
class Turn:
    """Files the recalls made inside a `with` block under one id. `Bridge.turn` makes it.

    Its methods still work after the block, and on a turn opened again by id. They run while an agent is
    answering, so like a search they log a ledger failure and go on.
    """

    def __init__(
        self,
        turn_id: str,
        context: Mapping[str, Any],
        *,
        ledger: Ledger,
        results: RecentResults,
        workers: Workers,
        failing_open: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        self.id = check_id("A turn id", turn_id)
        self._ids = [self.id]
        self._context = check_context(context)
        self._ledger, self._results, self._workers = ledger, results, workers
        self._failing_open = failing_open
        self._entered: list[_Block] = []

    def __enter__(self) -> Self:
        block = _Block(self)
        block.token = _blocks.set((*(each for each in _blocks.get() if not each.abandoned), block))
        self._entered.append(block)
        return self

    def __exit__(self, *details: object) -> None:
        here = _blocks.get()
        block = ([each for each in here if each in self._entered] or self._entered)[-1]
        self._entered.remove(block)
        try:
            _blocks.reset(block.token)
        except ValueError:
            # A dropped generator is closed in another context than the one that it started in. Left open
            # there, this turn would take in the recalls of whoever is served next.
            block.abandoned = True
        # Generators need not leave their blocks in the order in which they entered them.
        _blocks.set(tuple(each for each in here if each is not block))

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, *details: object) -> None:
        self.__exit__()

    def add_id(self, other_id: str) -> None:
        """Makes `other_id`, such as the answer's message id, stand for this turn's recalls too."""
        other_id = check_id("A turn id", other_id)
        if other_id not in self._ids:
            self._ids.append(other_id)
        with self._failing_open("add an id to a turn"):
            self._ledger.alias_turn(self.id, other_id)

    def drop(self, recall: object) -> None:
        """Leaves out a `recall` that the model never saw, given as its result or its id."""
        target = self._results.target_id(recall)
        with self._failing_open("drop a recall from a turn"):
            self._ledger.drop_recall(self.id, target)

    def annotate(self, context: Mapping[str, Any]) -> None:
        """Adds `context`: JSON facts that a vendor's feedback route needs and that are known only now."""
        checked = check_context(context)
        self._context = {**self._context, **checked}
        with self._failing_open("annotate a turn"):
            self._ledger.annotate_turn(self.id, checked)

    async def aadd_id(self, other_id: str) -> None:
        await self._workers.serve(self.add_id, other_id)

    async def adrop(self, recall: object) -> None:
        await self._workers.serve(self.drop, recall)

    async def aannotate(self, context: Mapping[str, Any]) -> None:
        await self._workers.serve(self.annotate, context)
