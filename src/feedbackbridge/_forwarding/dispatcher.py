"""Watches the outbox, and starts a delivery thread for each account that has something due."""

import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress

from .._ledger import Ledger
from .._ledger.outbox import claims as outbox_claims
from .._ledger.outbox.claims import Account
from .._runtime.telemetry import RareWarnings
from . import delivery_thread
from .delivery_thread import DeliveryThread
from .senders import Sender, Senders

POLL_SECONDS = 2.0
MAX_THREADS = 8
_LOOK_AGAIN_SECONDS = 0.25


class Dispatcher:
    def __init__(self, ledger: Ledger, senders: Senders, *, reasons: bool) -> None:
        self.ledger, self._senders, self._reasons = ledger, senders, reasons
        self._lock = threading.Lock()
        self._threads: dict[Account, DeliveryThread] = {}
        self._poller: _Poller | None = None
        self._renewed_at = 0.0
        self.warn = RareWarnings().warn

    @property
    def polling(self) -> bool:
        return self._poller is not None

    def wake(self) -> None:
        with self._lock:
            if self._poller is None:
                # Python refuses new threads as it exits, and an outcome that is stored must not raise.
                with suppress(RuntimeError):
                    self._poller = _Poller(self)
            else:
                self._poller.wakeup.set()

    def stop(self) -> None:
        with self._lock:
            poller, self._poller = self._poller, None
        if poller is not None:
            poller.stop()
        for each in self.busy().values():
            each.stopping = True

    def busy(self) -> dict[Account, DeliveryThread]:
        with self._lock:
            self._threads = {account: each for account, each in self._threads.items() if each.is_alive()}
            return dict(self._threads)

    def accounts(self, can_send: Callable[[Sender], bool]) -> dict[Account, Sender]:
        """Finds the accounts with something pending that a client of ours can serve."""
        senders = list(filter(can_send, self._senders.all()))
        if not senders:
            return {}
        with self.ledger.read() as session:
            pending = set(outbox_claims.accounts(session))
        found: dict[Account, Sender] = {}
        for sender in senders if pending else ():
            with suppress(Exception):
                if (account := sender.account(self.ledger)) in pending:
                    found.setdefault(account, sender)
        return found

    def dispatch(self, accounts: dict[Account, Sender], spare_until: float = 0.0) -> float:
        """Starts a thread for each account that is due, and says in how many seconds to look again."""
        wait, busy = POLL_SECONDS, self.busy()
        for account, sender in accounts.items():
            due: float | None = 0.0
            if account not in busy:
                with self.ledger.read() as session:
                    due = outbox_claims.next_due(session, account)
            if due is None:
                continue
            if (left := due - time.time()) > 0:
                wait = min(wait, left)
            else:
                wait = min(wait, _LOOK_AGAIN_SECONDS)
                self._start(account, sender, spare_until)
        return wait

    def tick(self) -> float:
        """Looks at the outbox once, and says how long to sleep."""
        try:
            self._renew_claims()
            return self.dispatch(self.accounts(lambda sender: sender.ready))
        except Exception as error:
            self.warn(delivery_thread.failure_message(error))
            return POLL_SECONDS

    def _start(self, account: Account, sender: Sender, spare_until: float) -> None:
        with self._lock:
            if account not in self._threads and len(self._threads) < MAX_THREADS:
                self._threads[account] = DeliveryThread(
                    self.ledger,
                    account,
                    sender,
                    reasons=self._reasons,
                    spare_until=spare_until,
                    warn=self.warn,
                )
                self._threads[account].start()

    def _renew_claims(self) -> None:
        """Extends our leases. They are short in case we crash, but a vendor may take minutes to answer."""
        claimed = [claim.entry for each in self.busy().values() if (claim := each.claim)]
        if claimed and time.monotonic() - self._renewed_at > delivery_thread.LEASE_SECONDS / 4:
            with self.ledger.write() as session:
                outbox_claims.renew(session, claimed, time.time() + delivery_thread.LEASE_SECONDS)
            self._renewed_at = time.monotonic()


class _Poller(threading.Thread):
    """Calls `tick` in a loop, through a weak reference so that an unclosed bridge can be collected."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(name="feedbackbridge-outbox", daemon=True)
        self.wakeup, self._stopping = threading.Event(), False
        self._dispatcher = weakref.ref(dispatcher)
        self.start()

    def run(self) -> None:
        while not self._stopping and (dispatcher := self._dispatcher()):
            self.wakeup.clear()
            seconds = dispatcher.tick()
            del dispatcher
            if not self._stopping:
                self.wakeup.wait(seconds)

    def stop(self) -> None:
        self._stopping = True
        self.wakeup.set()
        self.join(1.0)
