"""Lets one coroutine serve sync and async callers.

It makes each call that has an async twin through `either`, and awaits nothing else. An async caller awaits
it, and a sync caller hands it to `run`.
"""

import types
from collections.abc import Coroutine, Generator
from contextlib import nullcontext
from typing import Any, TypeVar

from feedbackbridge import Turn

T = TypeVar("T")


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Needs no event loop, and so also works inside one."""
    try:
        coroutine.send(None)
        while True:
            coroutine.send(True)
    except StopIteration as finished:
        value: T = finished.value
        return value


async def either(owner: object, method: str, /, *args: Any, **kwargs: Any) -> Any:
    """Calls a method such as `search` under `run`, and otherwise its twin `asearch`."""
    return await either_in(None, owner, method, *args, **kwargs)


async def either_in(turn: Turn | None, owner: object, method: str, /, *args: Any, **kwargs: Any) -> Any:
    if await _may_block():
        with turn or nullcontext():
            return getattr(owner, method)(*args, **kwargs)
    async with turn or nullcontext():
        return await getattr(owner, f"a{method}")(*args, **kwargs)


@types.coroutine
def _may_block() -> Generator[None, bool | None, bool | None]:
    """Asks who drives the coroutine. `run` answers True, and an event loop None, as to `sleep(0)`."""
    return (yield)
