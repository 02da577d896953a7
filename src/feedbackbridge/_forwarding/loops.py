"""Awaits an async client's calls from another thread, without harming the client."""

import asyncio
import concurrent.futures
import inspect
import threading
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

_START_WITHIN = 1.0
_FINISH_WITHIN = 600.0


class NoLoop(BaseException):
    """The client's loop cannot take a call now. Like a cancellation, it is not the adapter's to catch."""


class Interrupted(Exception):
    """The call was started, and then cancelled or abandoned."""


class Awaiter:
    """Awaits on the client's own loop. If that has closed or is unknown, a spare one may stand in."""

    def __init__(self) -> None:
        self.spare: _SpareLoop | None = None

    def wait(
        self, awaitable: Awaitable[Any], loop: asyncio.AbstractEventLoop | None, *, may_spare: bool
    ) -> Any:
        if not (may_spare and (loop is None or loop.is_closed())):
            return _wait_on(loop, awaitable)
        self.spare = self.spare or _SpareLoop()
        try:
            return self.spare.run_until_complete(awaitable)
        except asyncio.CancelledError:
            raise Interrupted from None

    def close(self) -> None:
        if self.spare is not None:
            self.spare.finish()


def _wait_on(loop: asyncio.AbstractEventLoop | None, awaitable: Awaitable[Any]) -> Any:
    """Awaits a call on a loop that another thread drives, and that may stall, stop or close at any time."""
    # Taken by the loop to start the call, or by us to withdraw it; so we know for sure which happened.
    decided = threading.Lock()
    answer: concurrent.futures.Future[Any] = concurrent.futures.Future()
    tasks: list[asyncio.Future[Any]] = []

    def start() -> None:
        if decided.acquire(blocking=False):
            tasks.append(asyncio.ensure_future(awaitable))
            tasks[0].add_done_callback(answer.set_result)

    began = time.monotonic()
    if loop is not None and loop.is_running():
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(start)
    while not answer.done():
        waited = time.monotonic() - began
        if (loop is None or not loop.is_running() or waited > _START_WITHIN) and decided.acquire(
            blocking=False
        ):
            if inspect.iscoroutine(awaitable):
                awaitable.close()
            raise NoLoop
        assert loop is not None
        if (loop.is_closed() or waited > _FINISH_WITHIN) and not answer.done():
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(tasks[0].cancel)
            raise Interrupted
        concurrent.futures.wait([answer], 0.05)
    if answer.result().cancelled():
        raise Interrupted
    return answer.result().result()


class _SpareLoop(asyncio.SelectorEventLoop):
    """Closes its connections. Left in the client's pool, they would break the next call on any other loop."""

    def __init__(self) -> None:
        super().__init__()
        self._opened: list[asyncio.Transport] = []

    async def create_connection(self, *args: Any, **kwargs: Any) -> Any:
        transport, protocol = await super().create_connection(*args, **kwargs)
        self._opened.append(transport)
        return transport, protocol

    def finish(self) -> None:
        try:
            for transport in self._opened:
                if not transport.is_closing():
                    transport.abort()
            for task in (leftovers := asyncio.all_tasks(self)):
                task.cancel()
            self.run_until_complete(asyncio.wait(leftovers, timeout=1) if leftovers else asyncio.sleep(0))
            self.run_until_complete(self.shutdown_asyncgens())
        finally:
            self.close()
