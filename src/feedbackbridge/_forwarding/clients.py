"""The wrapped clients that this process can deliver through, and how another thread awaits their calls."""

import asyncio
import concurrent.futures
import inspect
import threading
import time
import weakref
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cachetools import FIFOCache

from .._ledger import Ledger
from .._runtime.workers import PerProcess
from ..adapter import Adapter
from .claims import Account

# An outcome often comes after a per-request client has been dropped, so each account's newest is kept.
KEPT_ACCOUNTS = 32
_START_WITHIN = 1.0
_FINISH_WITHIN = 600.0


@dataclass(eq=False)
class Sender:
    source: str
    adapter: Adapter
    client: Callable[[], Any]
    """Gives None once the client is gone."""
    loop: asyncio.AbstractEventLoop | None = None
    thread: int | None = None
    """The thread that last ran `loop`."""
    awaits: bool = False
    """Learned from the first delivery: a sync client may be used on a loop, and need none."""
    closed: bool = False

    @property
    def has_no_loop(self) -> bool:
        return self.loop is None or self.loop.is_closed()

    @property
    def ready(self) -> bool:
        return not self.awaits or (self.loop is not None and self.loop.is_running())

    def account(self, ledger: Ledger) -> Account:
        """Asks the adapter each time, because a client can be pointed at another account."""
        return Account(self.source, ledger.account_digest(self.adapter.account(self.client())))

    def use(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop, self.thread = loop, threading.get_ident()


class Senders(PerProcess):
    def __init__(self) -> None:
        self._by_client: dict[int, dict[str, Sender]] = {}
        self._kept: FIFOCache[tuple[str, str], Any] = FIFOCache(KEPT_ACCOUNTS)
        super().__init__()

    def _reset(self) -> None:
        self._lock = threading.Lock()
        for sender in self.all():
            sender.loop = None

    def __bool__(self) -> bool:
        return bool(self._by_client)

    def add(self, source: str, adapter: Adapter, client: Any) -> None:
        by_client, key = self._by_client, id(client)
        reference: Callable[[], Any]
        try:
            reference = weakref.ref(client, lambda _: by_client.pop(key, None))
        except TypeError:
            reference = lambda: client  # noqa: E731
        account = ""
        with suppress(Exception):
            account = adapter.account(client)
        with self._lock:
            by_client.setdefault(key, {})[source] = Sender(source, adapter, reference)
            before = {id(each): each for each in self._kept.values()}
            self._kept[source, account] = client
            for dropped in before.keys() - map(id, self._kept.values()):
                # Nothing tells us when a client without weak references is gone.
                if not weakref.getweakrefcount(before[dropped]):
                    by_client.pop(dropped, None)

    def of(self, client: Any) -> list[Sender]:
        return list(self._by_client.get(id(client), {}).copy().values())

    def all(self) -> list[Sender]:
        """Lists the senders whose clients are open, newest first."""
        groups = reversed(self._by_client.copy().values())
        return [sender for group in groups for sender in group.copy().values() if not sender.closed]

    def release(self) -> None:
        with self._lock:
            self._by_client.clear()
            self._kept.clear()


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
    # The loop starts it, or we cancel it, and never both; so we know for sure whether the call was made.
    answer: concurrent.futures.Future[Any] = concurrent.futures.Future()
    tasks: list[asyncio.Future[Any]] = []

    def start() -> None:
        if answer.set_running_or_notify_cancel():
            tasks.append(asyncio.ensure_future(awaitable))
            tasks[0].add_done_callback(answer.set_result)

    began = time.monotonic()
    if loop is not None and loop.is_running():
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(start)
    while not answer.done():
        waited = time.monotonic() - began
        if (loop is None or not loop.is_running() or waited > _START_WITHIN) and answer.cancel():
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
