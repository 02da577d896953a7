"""The threads that keep blocking work off event loops, and let sync code await."""

import asyncio
import contextvars
import inspect
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# More searches than may use the ledger at once, so that those past their deadline can leave the queue.
_THREADS = {"search": 16, "write": 8}


def is_async(function: Callable[..., Any]) -> bool:
    """Says whether a function is async, even behind a decorator that makes it look plain."""
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(inspect.unwrap(function))


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Workers:
    """Runs blocking work for one bridge. Its threads start on first use, and again after a fork."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._lock = threading.Lock()
        self._executors: dict[str, ThreadPoolExecutor] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    async def serve(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a part of a search, which must never queue behind outcomes that wait for a lock."""
        return await self._submit("search", partial(function, *args, **kwargs))

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._submit("write", partial(function, *args, **kwargs))

    async def _submit(self, executor_name: str, job: Callable[[], T]) -> T:
        if self._pid != os.getpid():
            self._reset()
        with self._lock:
            if executor_name not in self._executors:
                self._executors[executor_name] = ThreadPoolExecutor(
                    _THREADS[executor_name], f"feedbackbridge-{executor_name}"
                )
            executor = self._executors[executor_name]
        return await asyncio.get_running_loop().run_in_executor(executor, contextvars.copy_context().run, job)

    def wait(self, awaitable: Awaitable[T]) -> T:
        """Awaits from sync code, always on one loop, because a client's connections belong to their loop."""

        async def awaited() -> T:
            return await awaitable

        if self._pid != os.getpid():
            self._reset()
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(
                    target=_run_until_stopped, args=(self._loop,), name="feedbackbridge-loop", daemon=True
                ).start()
            loop = self._loop
        return asyncio.run_coroutine_threadsafe(awaited(), loop).result()

    def close(self) -> None:
        executors, loop, ours = self._executors, self._loop, self._pid == os.getpid()
        self._reset()
        if ours:
            for executor in executors.values():
                executor.shutdown(wait=False)
            if loop is not None:
                loop.call_soon_threadsafe(loop.stop)


def _run_until_stopped(loop: asyncio.AbstractEventLoop) -> None:
    # The runner cancels what is still under way, or a thread that waits for it would wait for ever.
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
