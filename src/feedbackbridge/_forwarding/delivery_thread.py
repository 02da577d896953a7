"""Sends what is due for one account, on a thread of its own, so that a slow vendor holds up no other."""

import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from .._ledger import Ledger
from .._ledger.outbox import claims as outbox_claims
from .._ledger.outbox.claims import Account, Claim, Result
from .._runtime import flows
from .._runtime.telemetry import cause_of, count
from ..adapter import Delivery, Invoke, Warn
from . import loops, retries
from .senders import Sender

LEASE_SECONDS = 20.0


class DeliveryThread(threading.Thread):
    """Delivers one entry after another. Until `spare_until`, a client with no loop may get a spare one."""

    def __init__(
        self,
        ledger: Ledger,
        account: Account,
        sender: Sender,
        *,
        reasons: bool,
        spare_until: float,
        warn: Callable[[str], None],
    ) -> None:
        super().__init__(name="feedbackbridge-delivery", daemon=True)
        self.sender, self.stopping = sender, False
        self.claim: Claim | None = None
        self._ledger, self._account, self._client = ledger, account, sender.client()
        self._reasons, self._spare_until, self._warn = reasons, spare_until, warn
        self._spare: loops.SpareLoop | None = None
        self._calls = 0

    def run(self) -> None:
        try:
            while not self.stopping and self._has_account() and self._deliver_next():
                pass
        except Exception as error:
            self._warn(failure_message(error))
        finally:
            self.claim = self._client = None
            if self._spare is not None:
                self._spare.finish()

    def _has_account(self) -> bool:
        return self._client is not None and self.sender.account(self._ledger) == self._account

    def _deliver_next(self) -> bool:
        with self._ledger.write() as session:
            self.claim = claim = outbox_claims.claim(session, self._account, time.time(), LEASE_SECONDS)
        if claim is None:
            return False
        result = self._attempt(claim)
        self._record(claim, result)
        if result.attempted:
            count("forwards", source=self._account.source, status=result.status)
        if result.status in ("failed", "unknown"):
            status = f"has the status {result.status}: {result.note}"
            self._warn(f"Native feedback for {self._account.source!r} {status}. See `feedbackbridge outbox`.")
        return result.attempted and not result.our_pause

    def _record(self, claim: Claim, result: Result) -> None:
        """Stores the result, with retries: losing it costs a repeat, or leaves the status unknown."""
        for attempt in retries.RECORDING.copy():
            with attempt, self._ledger.write() as session:
                outbox_claims.settle(session, claim.entry, result)
        self.claim = None

    def _attempt(self, claim: Claim) -> Result:
        entry, adapter, self._calls = claim.entry, self.sender.adapter, 0
        delivery = Delivery(
            route=entry.route,
            key=entry.uuid,
            verdict=entry.verdict,
            value=entry.value,
            reason=claim.reason if self._reasons else None,
            memory_id=entry.memory_id or None,
            shown_ids=claim.shown_ids,
            query=claim.query,
            scope=claim.scope,
            context=claim.context,
            earlier=claim.earlier,
        )
        try:
            facts = flows.complete(flows.drive(adapter.forward(self._client, delivery), self._perform))
        except (Exception, loops.NoLoop) as error:
            self.sender.closed = retries.client_is_closed(error)
            if not self.sender.closed and isinstance(error, Exception):
                return retries.result_of(error, adapter, claim, begun=self._calls > 0)
            if self._calls:
                return retries.result_of(loops.Interrupted(), adapter, claim, begun=True)
            return Result("queued", attempted=False)
        return Result("sent", facts=dict(facts) if isinstance(facts, Mapping) else None)

    async def _perform(self, step: object) -> Any:
        if isinstance(step, Invoke):
            answer = await flows.perform_blocking(self._wait, step)
            self._calls += 1
            return answer
        if isinstance(step, Warn):
            self._warn(step.message)
        return None

    def _wait(self, awaitable: Awaitable[Any]) -> Any:
        self.sender.awaits = True
        # A rating that was begun on the spare loop is finished there.
        may_spare = time.monotonic() < self._spare_until or (self._calls and self._spare is not None)
        if self.sender.has_no_loop and may_spare:
            self._spare = self._spare or loops.SpareLoop()
            return self._spare.wait(awaitable)
        return loops.wait_on(self.sender.loop, awaitable)


def failure_message(error: Exception) -> str:
    return f"Could not deliver native feedback, which stays queued: {cause_of(error)}"
