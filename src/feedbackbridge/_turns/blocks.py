"""Keeps track of which `with turn:` blocks the running code is inside.

A context variable does that, except in a generator that is resumed in another context each time, as
Starlette does with a sync one. So a block that is opened in a generator is also known by its frame.
"""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .turns import Turn

_GENERATOR = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


@dataclass(eq=False)
class Block:
    """One `with turn:`. Threads may each be inside the same turn."""

    turn: "Turn"
    may_wait: bool
    """Whether its end may wait for the ledger. A plain `with` on an event loop must not."""
    generator: FrameType | None = None
    opener: CodeType | None = None
    """The function that holds the `with` statement."""
    token: Token[tuple["Block", ...]] = field(init=False)
    abandoned: bool = False


_in_context: ContextVar[tuple[Block, ...]] = ContextVar("feedbackbridge_turns", default=())
_in_generators: dict[FrameType, tuple[Block, ...]] = {}


def open_blocks() -> tuple[Block, ...]:
    """Lists the blocks around the running code, outermost first."""
    blocks = _in_context.get()
    if _in_generators:
        resumed = [each for frame in reversed([*_stack()]) for each in _in_generators.get(frame, ())]
        blocks = tuple(dict.fromkeys((*blocks, *resumed)))
    return tuple(each for each in blocks if not each.abandoned) if blocks else ()


def enter(block: Block, caller: FrameType | None) -> None:
    """Opens a block whose `with` statement is in the frame `caller`."""
    block.token = _in_context.set((*open_blocks(), block))
    # A helper made with `contextmanager`, or an ExitStack, opens the block for its own caller.
    while caller and (_is_contextlib(caller) or _is_contextlib(caller.f_back)):
        caller = caller.f_back
    block.opener = caller.f_code if caller else None
    if caller and caller.f_code.co_flags & _GENERATOR:
        block.generator = caller
        _in_generators[caller] = (*_in_generators.get(caller, ()), block)


def leave(block: Block) -> None:
    here = _in_context.get()
    try:
        _in_context.reset(block.token)
    except ValueError:
        # A generator may end in another context than the one that it started in. Left open there, this
        # turn would take in the recalls of whoever is served next.
        block.abandoned = True
    # Generators need not leave their blocks in the order in which they entered them.
    _in_context.set(tuple(each for each in here if each is not block))
    if frame := block.generator:
        block.generator = None
        if others := tuple(each for each in _in_generators.pop(frame) if each is not block):
            _in_generators[frame] = others


@contextlib.contextmanager
def reopened(earlier: tuple[Block, ...]) -> Iterator[None]:
    """Lets work that is resumed later, such as reading a stream, count towards the turns open earlier."""
    token = _in_context.set(tuple(dict.fromkeys((*earlier, *_in_context.get()))))
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # a dropped task is closed in another context
            _in_context.reset(token)


def running_generators() -> set[str]:
    """Names the generator functions that the running code is inside."""
    return {frame.f_code.co_name for frame in _stack() if frame.f_code.co_flags & _GENERATOR}


def names_in(code: CodeType) -> set[str]:
    """Gives the names that a function mentions."""
    return {*code.co_names, *code.co_varnames, *code.co_cellvars, *code.co_freevars}


def _stack() -> Iterator[FrameType]:
    """Yields the frames of this generator's callers, innermost first."""
    frame = sys._getframe().f_back
    while frame and (frame := frame.f_back):
        yield frame


def _is_contextlib(frame: FrameType | None) -> bool:
    return frame is not None and frame.f_globals is vars(contextlib)
