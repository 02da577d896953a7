"""Decides when to deliver: in the background, on a flush, on close, and when the process exits."""

import asyncio
import atexit
import numbers
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from .._ledger import Ledger
from .._ledger.outbox import Options
from .._model.validation import quote
from .._runtime.workers import running_loop
from ..adapter import Adapter
from ..errors import InvalidInputError
from .delivery_thread import failure_message
from .dispatcher import Dispatcher
from .flushing import Flush
from .senders import Senders

CLOSE_SECONDS = 5.0
EXIT_SECONDS = 3.0
FLUSH_ROUNDS = 5
LAST_ROUNDS = 3

_forwarders: "weakref.WeakSet[Forwarder]" = weakref.WeakSet()


class Forwarder:
    """Delivers for one bridge. It starts no thread until it has a client with a feedback route."""

    def __init__(self, ledger: Ledger, *, enabled: bool, reasons: bool) -> None:
        self.options = Options(enabled, reasons)
        self._senders = Senders()
        self._dispatcher = Dispatcher(ledger, self._senders, reasons=reasons)
        self._has_queued = False

    def register(self, source: str, adapter: Adapter, client: Any) -> None:
        """Lets this process deliver for the client's account."""
        if self.options.enabled and type(adapter).forward is not Adapter.forward:
            self._senders.add(source, adapter, client)
            _forwarders.add(self)
            self.note_loop(client)
            self._dispatcher.wake()

    def note_loop(self, client: Any) -> None:
        """Remembers the event loop on which a client is being used."""
        for sender in self._senders.of(client):
            loop = running_loop()
            moved = loop is not None and loop is not sender.loop
            if loop is not None:
                sender.use(loop)
            # Some clients open a new connection pool when they are used again.
            sender.closed = False
            if not self._dispatcher.polling or (moved and sender.awaits):
                self._dispatcher.wake()

    def wake(self) -> None:
        """Has the outbox looked at now, since it may have grown."""
        if self._senders:
            self._has_queued = True
            self._dispatcher.wake()

    def flush(self, timeout: float) -> None:
        self._flush(_deadline(timeout), FLUSH_ROUNDS)

    async def aflush(self, timeout: float) -> None:
        await self._aflush(_deadline(timeout), FLUSH_ROUNDS)

    def close(self) -> None:
        try:
            with self._logging_errors():
                self._flush(_deadline(CLOSE_SECONDS), LAST_ROUNDS)
        finally:
            self._stop()

    async def aclose(self) -> None:
        try:
            with self._logging_errors():
                await self._aflush(_deadline(CLOSE_SECONDS), LAST_ROUNDS)
        finally:
            if self._dispatcher.polling:
                await _in_thread(self._stop)

    def _flush(self, deadline: float, rounds: int) -> None:
        dispatcher, blocked = self._dispatcher, running_loop()
        if blocked is None:
            # A loop that this thread runs now and then cannot run unless we run it.
            here = threading.get_ident()
            waiting = dispatcher.accounts(lambda sender: sender.thread == here and not sender.has_no_loop)
            for loop in {each.loop for each in waiting.values() if each.loop and not each.loop.is_running()}:
                loop.run_until_complete(_in_thread(Flush(dispatcher, deadline, rounds).run))
        Flush(dispatcher, deadline, rounds, blocked).run()
        if blocked and dispatcher.accounts(lambda sender: sender.awaits and sender.loop is blocked):
            dispatcher.warn(
                "Native feedback stays queued, because flush() and close() block the event loop that the "
                "client needs. Await aflush() or aclose()."
            )

    async def _aflush(self, deadline: float, rounds: int) -> None:
        if senders := self._senders.all():
            for sender in senders:
                if sender.has_no_loop:
                    sender.use(asyncio.get_running_loop())
            await _in_thread(Flush(self._dispatcher, deadline, rounds).run)

    def _stop(self) -> None:
        self._has_queued = False
        self._dispatcher.stop()
        self._senders.release()

    @contextmanager
    def _logging_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._dispatcher.warn(failure_message(error))

    def _at_exit(self, deadline: float) -> None:
        if self._has_queued or self._dispatcher.busy():
            with self._logging_errors():
                Flush(self._dispatcher, deadline, LAST_ROUNDS).run()

    def _after_fork(self) -> None:
        # A child delivers only once it uses the bridge, because its clients share sockets with the parent's.
        self._senders.after_fork()
        self._dispatcher = Dispatcher(self._dispatcher.ledger, self._senders, reasons=self.options.reasons)
        self._has_queued = False


def _deadline(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, numbers.Real) or not float(timeout) >= 0:
        raise InvalidInputError(f"timeout must be a number of seconds, 0 or more, not {quote(timeout)}.")
    return time.monotonic() + float(timeout)


async def _in_thread(job: Callable[[], None]) -> None:
    """Runs a job in a new thread. Waiting flushes would fill the loop's executor, which DNS needs."""
    executor = ThreadPoolExecutor(1, "feedbackbridge-flush")
    try:
        await asyncio.get_running_loop().run_in_executor(executor, job)
    finally:
        executor.shutdown(wait=False)


def _at_exit() -> None:
    deadline = _deadline(EXIT_SECONDS)
    for forwarder in list(_forwarders):
        forwarder._at_exit(deadline)


def _after_fork() -> None:
    for forwarder in list(_forwarders):
        forwarder._after_fork()


# Unlike `atexit`, the threading module's hook runs while threads can still start. It also runs before the
# hook of ThreadPoolExecutor, imported above, after which asyncio could resolve no host name.
with suppress(RuntimeError):
    getattr(threading, "_register_atexit", atexit.register)(_at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
