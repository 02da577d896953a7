"""Calls a wrapped client from one of the judge's threads."""

import asyncio
from collections.abc import Awaitable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from ..._forwarding.clients import Awaiter, NoLoop
from ..._runtime import flows
from ..._runtime.workers import running_loop
from ...adapter import Adapter

T = TypeVar("T")


@dataclass(frozen=True)
class Vendor:
    """Make it in the caller's own thread: an async client's connections belong to the loop there."""

    adapter: Adapter
    client: Any
    loop: asyncio.AbstractEventLoop | None = field(default_factory=running_loop)

    def run(self, flow: Generator[Any, Any, T]) -> T:
        def wait(awaitable: Awaitable[Any]) -> Any:
            try:
                return awaiter.wait(awaitable, self.loop, may_spare=True)
            except NoLoop:
                raise TimeoutError("The client's event loop is not taking calls.") from None

        with closing(Awaiter()) as awaiter:
            return flows.complete(flows.drive(flow, partial(flows.perform_blocking, wait)))
