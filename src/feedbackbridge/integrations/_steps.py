"""Lets one generator serve sync and async callers: it yields each call that has an async twin."""

from collections.abc import Callable, Generator
from contextlib import nullcontext
from typing import Any, TypeAlias, TypeVar

from feedbackbridge import Bridge, Turn

T = TypeVar("T")


class Step:
    """A call of the `method` of a bridge or a turn, made inside the turn `within`."""

    def __init__(
        self, owner: Bridge | Turn, method: str, /, *args: Any, within: Turn | None = None, **kwargs: Any
    ) -> None:
        self._owner, self._method, self._args, self._kwargs = owner, method, args, kwargs
        self._within = within or nullcontext()

    def run(self) -> Any:
        with self._within:
            return getattr(self._owner, self._method)(*self._args, **self._kwargs)

    async def arun(self) -> Any:
        async with self._within:
            return await getattr(self._owner, f"a{self._method}")(*self._args, **self._kwargs)


Steps: TypeAlias = Generator[Step, Any, T]


def run(steps: Steps[T]) -> T:
    try:
        arun(steps, blocking=True).send(None)  # it never suspends, so it needs no event loop
    except StopIteration as stop:
        value: T = stop.value
    return value


async def arun(steps: Steps[T], *, blocking: bool = False) -> T:
    advance: Callable[[Any], Step] = steps.send
    result = None
    while True:
        try:
            step = advance(result)
        except StopIteration as stop:
            value: T = stop.value
            return value
        try:
            advance, result = steps.send, step.run() if blocking else await step.arun()
        except Exception as error:
            advance, result = steps.throw, error
