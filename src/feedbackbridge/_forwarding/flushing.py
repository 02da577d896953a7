"""Delivers what is pending now. Other threads make the calls, so a vendor that hangs cannot hold us."""

import asyncio
import time
from dataclasses import dataclass

import tenacity

from .._ledger.outbox import claims as outbox_claims
from .._ledger.outbox.claims import Account
from .dispatcher import Dispatcher
from .senders import Sender

BACKOFF = tenacity.wait_random_exponential(multiplier=0.2, min=0.05, max=2)


@dataclass
class Flush:
    dispatcher: Dispatcher
    deadline: float
    rounds: int
    """How often to try in a row without getting anywhere."""
    blocked: asyncio.AbstractEventLoop | None = None
    """The loop that cannot run until this flush is over."""

    def run(self) -> None:
        if not self.dispatcher.accounts(self._can_send):
            return
        with self.dispatcher.ledger.read() as session:
            # What others queue meanwhile must not keep a flush from ending.
            self._up_to = outbox_claims.newest(session)
        # The poller renews the claims of the delivery threads that we start.
        self.dispatcher.wake()
        backlog = self._backlog()
        while backlog:
            tenacity.Retrying(
                retry=tenacity.retry_if_result(lambda asked: asked is not None),
                wait=_pause,
                stop=tenacity.stop_after_attempt(self.rounds) | tenacity.stop_before_delay(self._time_left()),
                retry_error_callback=lambda _: None,
            )(self._round)
            before, backlog = backlog, self._backlog()
            if backlog >= before or not self._time_left():
                break
        # A delivery thread that has sent its last may still be closing a spare loop.
        for each in self.dispatcher.busy().values():
            if each.claim is None:
                each.join(min(1.0, self._time_left()))

    def _round(self) -> float | None:
        """Sends what is due, and says how long the vendors ask us to wait, or None when all is done."""
        ledger, accounts = self.dispatcher.ledger, self._remaining()
        with ledger.write() as session:
            for account in accounts:
                outbox_claims.hurry(session, account)
        while accounts and self._time_left():
            self.dispatcher.dispatch(accounts, spare_until=self.deadline)
            busy = self.dispatcher.busy().items()
            working = [each for account, each in busy if account in accounts and self._can_send(each.sender)]
            if working:
                working[0].join(min(0.1, self._time_left()))
            accounts = self._remaining()
            if not working:
                break
        with ledger.read() as session:
            return min(
                (outbox_claims.pauses(session, account)[1] - time.time() for account in accounts),
                default=None,
            )

    def _can_send(self, sender: Sender) -> bool:
        return not sender.awaits or sender.has_no_loop or (sender.ready and sender.loop is not self.blocked)

    def _remaining(self) -> dict[Account, Sender]:
        accounts = self.dispatcher.accounts(self._can_send)
        with self.dispatcher.ledger.read() as session:
            return {
                k: v for k, v in accounts.items() if outbox_claims.pending(session, k, self._up_to, most=1)
            }

    def _backlog(self) -> int:
        accounts = self.dispatcher.accounts(self._can_send)
        with self.dispatcher.ledger.read() as session:
            return sum(outbox_claims.pending(session, account, self._up_to) for account in accounts)

    def _time_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())


def _pause(state: tenacity.RetryCallState) -> float:
    asked: float = state.outcome.result() if state.outcome else 0.0
    return max(asked, BACKOFF(state))
