"""Runs a flow: a generator that yields steps and is sent each step's result.

The logic is written once, as a coroutine that awaits each step. A sync caller uses `perform_blocking`,
which never suspends, so `complete` can run the same coroutine to its end without an event loop.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, TypeAlias, TypeVar

from ..adapter import Invoke
from .workers import Workers, is_async, run_apart

T = TypeVar("T")

Step: TypeAlias = Invoke | Callable[[], Any]
"""A call to the vendor, or blocking work of our own."""
Work: TypeAlias = Generator[Any, Any, T]
"""A flow of such steps."""


async def drive(flow: Work[T], perform: Callable[[Any], Awaitable[Any]]) -> T:
    """Performs each step of a flow. An error from a call is raised inside the flow, which may handle it."""
    advance: Callable[[Any], Any] = flow.send
    result: Any = None
    while True:
        try:
            step = advance(result)
        except StopIteration as finished:
            value: T = finished.value
            return value
        try:
            advance, result = flow.send, await perform(step)
        except BaseException as error:
            if not (isinstance(error, Exception) and (isinstance(step, Invoke) or callable(step))):
                # On cancellation, the flow's clean-up must run now and in this context.
                flow.close()
                raise
            advance, result = flow.throw, error


async def perform_blocking(wait: Callable[[Awaitable[Any]], Any], step: Step) -> Any:
    """Performs a step in this thread. `wait` gives the result of an async client's call."""
    result = step.function(*step.args, **step.kwargs) if isinstance(step, Invoke) else step()
    return wait(result) if inspect.isawaitable(result) else result


async def perform_async(off_the_loop: Callable[[Any], Awaitable[Any]], step: Step) -> Any:
    """Performs a step without blocking the event loop. `off_the_loop` runs the work that is our own."""
    if not isinstance(step, Invoke):
        result = await off_the_loop(step)
    elif is_async(step.function):
        result = step.function(*step.args, **step.kwargs)
    else:
        result = await asyncio.to_thread(step.function, *step.args, **step.kwargs)
    return await result if inspect.isawaitable(result) else result


def complete(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that never suspends, and gives its result."""
    try:
        coroutine.send(None)
    except StopIteration as finished:
        value: T = finished.value
        return value
    raise AssertionError("A blocking flow was suspended.")


def run(flow: Work[T], workers: Workers) -> T:
    return complete(drive(flow, lambda step: perform_blocking(workers.wait, step)))


async def arun(flow: Work[T]) -> T:
    return await drive(flow, lambda step: perform_async(run_apart, step))
