"""Decides when to deliver: in the background, on a flush, on close, and when the process exits.

Each account that has something due gets a courier on a thread of its own, so that a vendor that hangs holds
up neither another account nor whoever is flushing.
"""

import asyncio
import math
import numbers
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from .._ledger import Ledger
from .._ledger.outbox import Options
from .._model.validation import quote
from .._runtime.telemetry import RareWarnings
from .._runtime.workers import Job, PerProcess, at_exit, backoff, run_apart, running_loop
from ..adapter import Adapter
from ..errors import InvalidInputError
from . import claims, delivery
from .claims import Account
from .clients import Sender, Senders
from .delivery import Courier

POLL_SECONDS = 2.0
CLOSE_SECONDS = 5.0
EXIT_SECONDS = 3.0
_MOST_COURIERS = 8
_FLUSH_ROUNDS, _LAST_ROUNDS = 5, 3
"""How often to try in a row without getting anywhere."""

_forwarders: "weakref.WeakSet[Forwarder]" = weakref.WeakSet()


class Forwarder(PerProcess):
    """Delivers for one bridge. It starts no thread until it has a client with a feedback route."""

    def __init__(self, ledger: Ledger, *, enabled: bool, reasons: bool) -> None:
        self.options = Options(enabled, reasons)
        self._ledger, self._senders, self._warn = ledger, Senders(), RareWarnings().warn
        # By a weak reference, so that polling keeps no unclosed bridge from being collected.
        reference = weakref.ref(self)
        self._polling = Job(
            ledger.workers, "outbox", lambda: alive._poll() if (alive := reference()) else None
        )
        super().__init__()

    def _reset(self) -> None:
        """A child delivers only once it uses the bridge, because its clients share the parent's sockets."""
        self._lock = threading.RLock()
        self._couriers: dict[Account, Courier] = {}
        self._renewed_at = 0.0
        self._has_queued = False

    def register(self, source: str, adapter: Adapter, client: Any) -> None:
        """Lets this process deliver for the client's account."""
        if self.options.enabled and type(adapter).forward is not Adapter.forward:
            self._senders.add(source, adapter, client)
            _forwarders.add(self)
            self.note_loop(client)
            self._polling.wake()

    def note_loop(self, client: Any) -> None:
        """Remembers the event loop on which a client is being used."""
        for sender in self._senders.of(client):
            loop = running_loop()
            moved = loop is not None and loop is not sender.loop
            if loop is not None:
                sender.use(loop)
            # Some clients open a new connection pool when they are used again.
            sender.closed = False
            if not self._polling.is_due or (moved and sender.awaits):
                self._polling.wake()

    def wake(self) -> None:
        """Has the outbox looked at now, since it may have grown."""
        if self._senders:
            self._polling.wake()
            self._has_queued = True

    def flush(self, timeout: float, rounds: int = _FLUSH_ROUNDS) -> None:
        deadline, blocked = _deadline(timeout), running_loop()
        if blocked is None:
            # A loop that this thread runs now and then cannot run unless we run it.
            here = threading.get_ident()
            waiting = self._accounts(lambda sender: sender.thread == here and not sender.has_no_loop)
            for loop in {each.loop for each in waiting.values() if each.loop and not each.loop.is_running()}:
                loop.run_until_complete(run_apart(_Flush(self, deadline, rounds).run))
        _Flush(self, deadline, rounds, blocked).run()
        if blocked and self._accounts(lambda sender: sender.awaits and sender.loop is blocked):
            self._warn(
                "Native feedback stays queued, because flush() and close() block the event loop that the "
                "client needs. Await aflush() or aclose()."
            )

    async def aflush(self, timeout: float, rounds: int = _FLUSH_ROUNDS) -> None:
        deadline = _deadline(timeout)
        if senders := self._senders.all():
            for sender in senders:
                if sender.has_no_loop:
                    sender.use(asyncio.get_running_loop())
            await run_apart(_Flush(self, deadline, rounds).run)

    def close(self) -> None:
        with self._closing():
            self.flush(CLOSE_SECONDS, _LAST_ROUNDS)

    async def aclose(self) -> None:
        with self._closing():
            await self.aflush(CLOSE_SECONDS, _LAST_ROUNDS)

    @contextmanager
    def _closing(self) -> Iterator[None]:
        try:
            with self._logging_errors():
                yield
        finally:
            self._has_queued = False
            self._polling.close()
            self._senders.release()
            for each in self._busy().values():
                each.stopping = True

    @contextmanager
    def _logging_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._warn(delivery.failure_message(error))

    # Watching the outbox

    def _poll(self) -> None:
        pending: dict[Account, Sender] = {}
        with self._logging_errors():
            self._renew_claims()
            self._dispatch(pending := self._accounts(lambda sender: sender.ready))
        self._polling.wake(POLL_SECONDS / 8 if pending else POLL_SECONDS)

    def _busy(self) -> dict[Account, Courier]:
        with self._lock:
            self._couriers = {key: each for key, each in self._couriers.items() if not each.done.is_set()}
            return dict(self._couriers)

    def _accounts(self, can_send: Callable[[Sender], bool]) -> dict[Account, Sender]:
        """Finds the accounts with something pending that a client of ours can serve."""
        senders = list(filter(can_send, self._senders.all()))
        if not senders:
            return {}
        with self._ledger.read() as session:
            pending = set(claims.accounts(session))
        found: dict[Account, Sender] = {}
        for sender in senders if pending else ():
            with suppress(Exception):
                if (account := sender.account(self._ledger)) in pending:
                    found.setdefault(account, sender)
        return found

    def _dispatch(self, accounts: dict[Account, Sender], spare_until: float = 0.0) -> None:
        """Starts a courier for each account that is due."""
        for account, sender in accounts.items():
            with self._ledger.read() as session:
                if not claims.is_due(session, account):
                    continue
            with self._lock:
                busy = self._busy()
                if account in busy or len(busy) >= _MOST_COURIERS or self._polling.closed:
                    continue
                courier = Courier(
                    self._ledger, account, sender, self.options.reasons, spare_until, self._warn
                )
                self._couriers[account] = courier
            try:
                self._ledger.workers.start("delivery", courier.run)
            except RuntimeError:
                courier.done.set()
                raise

    def _renew_claims(self) -> None:
        """Extends our leases. They are short in case we crash, but a vendor may take minutes to answer."""
        claimed = [claim.entry for each in self._busy().values() if (claim := each.claim)]
        if claimed and time.monotonic() - self._renewed_at > delivery.LEASE_SECONDS / 4:
            with self._ledger.write() as session:
                claims.renew(session, claimed, time.time() + delivery.LEASE_SECONDS)
            self._renewed_at = time.monotonic()


@dataclass
class _Flush:
    """Delivers what is pending now."""

    forwarder: Forwarder
    deadline: float
    rounds: int
    blocked: asyncio.AbstractEventLoop | None = None
    """The loop that cannot run until this is over."""

    def run(self) -> None:
        if not self.forwarder._accounts(self._can_send):
            return
        with self.forwarder._ledger.read() as session:
            # What others queue meanwhile must not keep a flush from ending.
            self._up_to = claims.newest(session)
        # Polling renews the claims of the couriers that we start.
        self.forwarder._polling.wake()
        self._backlog, self._failures = math.inf, 0
        while (pause := self._round()) is not None and pause < self._time_left():
            time.sleep(pause)
        # A courier that has sent its last may still be closing a spare loop.
        for each in self.forwarder._busy().values():
            if each.claim is None:
                each.done.wait(min(1.0, self._time_left()))

    def _round(self) -> float | None:
        """Sends what is due, and says how long to pause before the next round, or None if there is none."""
        accounts = self._remaining()
        with self.forwarder._ledger.write() as session:
            for account in accounts:
                claims.hurry(session, account)
        while accounts and self._time_left():
            self.forwarder._dispatch(accounts, spare_until=self.deadline)
            busy = self.forwarder._busy().items()
            working = [each for account, each in busy if account in accounts and self._can_send(each.sender)]
            if working:
                working[0].done.wait(min(0.1, self._time_left()))
            accounts = self._remaining()
            if not working:
                break
        with self.forwarder._ledger.read() as session:
            backlog = sum(claims.pending(session, account, self._up_to) for account in accounts)
            rests = [claims.pauses(session, account)[1] - time.time() for account in accounts]
        self._failures = 1 if backlog < self._backlog else self._failures + 1
        self._backlog = backlog
        if not accounts or self._failures >= self.rounds:
            return None
        return max(min(rests), self.forwarder._ledger.workers.pause(backoff(self._failures, 0.1, 2)))

    def _can_send(self, sender: Sender) -> bool:
        return not sender.awaits or sender.has_no_loop or (sender.ready and sender.loop is not self.blocked)

    def _remaining(self) -> dict[Account, Sender]:
        accounts = self.forwarder._accounts(self._can_send).items()
        with self.forwarder._ledger.read() as session:
            return {k: v for k, v in accounts if claims.pending(session, k, self._up_to, most=1)}

    def _time_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())


def _deadline(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, numbers.Real) or not float(timeout) >= 0:
        raise InvalidInputError(f"timeout must be a number of seconds, 0 or more, not {quote(timeout)}.")
    return time.monotonic() + float(timeout)


def _at_exit() -> None:
    deadline = _deadline(EXIT_SECONDS)
    for each in list(_forwarders):
        if each._has_queued or each._busy():
            with each._logging_errors():
                _Flush(each, deadline, _LAST_ROUNDS).run()


at_exit(_at_exit)
