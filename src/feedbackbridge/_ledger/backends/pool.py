"""Connections that are reused between calls and threads, and never cross a fork.

psycopg's own pool does not suit PostgreSQL's outages. It waits out the whole timeout for a server that has
refused at once, without giving the cause, and sleeps for seconds over connections that a restart has ended.
"""

import os
import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar

from ..._runtime.workers import PerProcess, notice_fork
from ...errors import LedgerError

_MAX_IDLE = 10
_FORK_WAIT = 30.0


class _Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=_Closable)


class Pool(Generic[C]):
    """With `disown`, a child process calls it on each inherited connection, which the parent keeps using.

    Without it, all connections are closed before a fork. SQLite needs that: a child that inherits one
    believes that it holds the parent's file locks, and silently loses writes even on a new connection.
    """

    def __init__(self, name: str, disown: Callable[[C], None] | None = None) -> None:
        self.name = name
        self.closed = False
        self._disown = disown
        self._idle: list[C] = []
        self._lent: set[C] = set()
        self._borrowers: list[int] = []
        self._out: Counter[int | None] = Counter()
        self._forking = False
        self._changed = threading.Condition(threading.Lock())
        notice_fork()
        with _process.lock:
            _process.pools.add(self)
        weakref.finalize(self, _close_all, self._idle).atexit = False

    @contextmanager
    def borrow(
        self, connect: Callable[[], C], usable: Callable[[C], bool], wait: float, limit: int | None = None
    ) -> Iterator[C]:
        """Waits while `limit` connections are out under that same limit. Replaces one not `usable`."""
        thread, connection = self._enter(wait, limit), None
        try:
            while (connection := self._take()) is not None and not usable(connection):
                connection.close()
            if connection is None:
                connection = connect()
            self._lent.add(connection)
            yield connection
        finally:
            self._leave(thread, limit, connection)

    def clear(self) -> None:
        with self._changed:
            _close_all(self._idle)

    def close(self) -> None:
        notice_fork()
        self.closed = True
        self.clear()

    def _take(self) -> C | None:
        with self._changed:
            return self._idle.pop() if self._idle else None

    def _enter(self, wait: float, limit: int | None) -> int:
        notice_fork()
        if self.closed:
            raise LedgerError(f"The ledger {self.name!r} is closed. Make a new Bridge.")
        if self.name in _process.unsafe:
            raise LedgerError(
                f"This process was forked while the ledger {self.name!r} was in use, and would lose writes "
                "to it. Start the process again, outside any long export or rebuild."
            )
        thread = threading.get_ident()

        def admitted() -> bool:
            has_room = limit is None or self._out[limit] < limit
            return (has_room and not self._forking) or thread in self._borrowers

        with self._changed:
            if not (admitted() or self._changed.wait_for(admitted, wait)):
                raise LedgerError(f"No connection to the ledger {self.name!r} came free in {wait:g} s.")
            self._borrowers.append(thread)
            self._out[limit] += 1
        return thread

    def _leave(self, thread: int, limit: int | None, connection: C | None) -> None:
        with self._changed:
            if connection in self._lent:
                self._lent.remove(connection)
                if self.closed or len(self._idle) >= _MAX_IDLE:
                    connection.close()
                else:
                    self._idle.append(connection)
            if thread in self._borrowers:
                self._borrowers.remove(thread)
                self._out[limit] -= 1
            self._changed.notify_all()

    def before_fork(self, deadline: float) -> None:
        if self._disown is None:
            thread = threading.get_ident()
            with self._changed:
                self._forking = True
                self._changed.wait_for(lambda: set(self._borrowers) <= {thread}, deadline - time.monotonic())
                _close_all(self._idle)

    def after_fork_in_parent(self) -> None:
        with self._changed:
            self._forking = False
            self._changed.notify_all()

    def after_fork_in_child(self) -> None:
        inherited = [*self._lent]
        if self._disown is not None:
            inherited += self._idle
            self._idle.clear()
            for connection in inherited:
                self._disown(connection)
        elif self._borrowers:
            _process.unsafe.add(self.name)
        _process.inherited += inherited
        _close_all(self._idle)  # only a fork that ran no hooks leaves any
        self._lent, self._borrowers, self._out, self._forking = set(), [], Counter(), False
        self._changed = threading.Condition(threading.Lock())


def _close_all(connections: list[C]) -> None:
    while connections:
        connections.pop().close()


class _Process(PerProcess):
    def __init__(self) -> None:
        self.pools: weakref.WeakSet[Pool[Any]] = weakref.WeakSet()
        self.unsafe: set[str] = set()
        self.inherited: list[object] = []
        """Kept so that no finaliser ends a transaction of the parent's."""
        super().__init__()

    def _reset(self) -> None:
        self.lock = threading.RLock()
        """Held across a fork."""
        for pool in list(self.pools):
            pool.after_fork_in_child()

    def before_fork(self) -> None:
        notice_fork()
        self.lock.acquire()
        deadline = time.monotonic() + _FORK_WAIT
        for pool in list(self.pools):
            pool.before_fork(deadline)

    def after_fork_in_parent(self) -> None:
        for pool in list(self.pools):
            pool.after_fork_in_parent()
        self.lock.release()


_process = _Process()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_process.before_fork, after_in_parent=_process.after_fork_in_parent)
