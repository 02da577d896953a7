"""The wrapped clients that this process can deliver through."""

import asyncio
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cachetools import FIFOCache

from .._ledger import Ledger
from .._ledger.outbox.claims import Account
from .._runtime.workers import PerProcess
from ..adapter import Adapter

# An outcome often comes after a per-request client has been dropped, so each account's newest is kept.
KEPT_ACCOUNTS = 32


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
