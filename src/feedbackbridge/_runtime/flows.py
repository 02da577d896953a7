"""The sync and async shells that run an adapter's flow. All logic stays in the flow."""

import asyncio
import inspect
from collections.abc import Callable, Generator
from typing import Any, TypeAlias, TypeVar

from ..adapter import Invoke
from .workers import Workers, is_async

T = TypeVar("T")

# A step is a call to the vendor, or blocking work of our own.
Steps: TypeAlias = Generator[Invoke | Callable[[], Any], Any, T]


def run(steps: Generator[Any, Any, T], workers: Workers) -> T:
    """An error from a step is raised inside the flow, which may handle it."""
    advance: Callable[[Any], Any] = steps.send
    result: Any = None
    while True:
        try:
            step = advance(result)
        except StopIteration as finished:
            value: T = finished.value
            return value
        try:
            result = step.function(*step.args, **step.kwargs) if isinstance(step, Invoke) else step()
            if inspect.isawaitable(result):
                result = workers.wait(result)
            advance = steps.send
        except Exception as error:
            advance, result = steps.throw, error
        except BaseException:
            steps.close()
            raise


async def arun(steps: Generator[Any, Any, T], workers: Workers) -> T:
    advance: Callable[[Any], Any] = steps.send
    result: Any = None
    while True:
        try:
            step = advance(result)
        except StopIteration as finished:
            value: T = finished.value
            return value
        try:
            if not isinstance(step, Invoke):
                result = await workers.serve(step)
            elif is_async(step.function):
                result = step.function(*step.args, **step.kwargs)
            else:
                result = await asyncio.to_thread(step.function, *step.args, **step.kwargs)
            if inspect.isawaitable(result):
                result = await result
            advance = steps.send
        except Exception as error:
            advance, result = steps.throw, error
        except BaseException:
            # On cancellation, the flow's clean-up must run now and in this context.
            steps.close()
            raise
