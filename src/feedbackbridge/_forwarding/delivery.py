"""Sends what is due for one account, and decides from an error whether and when to try again."""

import random
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import tenacity

from .._ledger import Ledger
from .._runtime import flows
from .._runtime.telemetry import cause_of, count
from .._runtime.vendor_errors import NEVER_LEFT, failure_of, is_one_of, says
from .._runtime.workers import backoff
from ..adapter import Adapter, Invoke, Warn
from ..errors import LedgerError
from . import claims
from .claims import Account, Claim, Result
from .clients import Awaiter, Interrupted, NoLoop, Sender

LEASE_SECONDS = 20.0
SHORTEST_BACKOFF, LONGEST_BACKOFF = 0.5, 900.0
# An outage rests the whole account, but only briefly: the cause may be one entry that the vendor chokes on.
LONGEST_ACCOUNT_PAUSE = 5.0
LONGEST_RETRY_AFTER = 86_400.0
GIVE_UP_AFTER_ATTEMPTS = 25
GIVE_UP_AFTER_SECONDS = 3 * 86_400.0
_RECORDING = tenacity.Retrying(
    retry=tenacity.retry_if_exception_type(LedgerError),
    wait=tenacity.wait_random_exponential(multiplier=0.2, max=2),
    stop=tenacity.stop_after_attempt(6),
    reraise=True,
)

# By name, to cover httpx, aiohttp and their kin without importing them.
_NO_ANSWER = {
    *("TransportError", "ClientConnectionError", "ClientPayloadError"),
    *("ConnectionError", "TimeoutError", "Interrupted"),
}
# These come as plain RuntimeErrors.
_CLIENT_CLOSED = ("client has been closed", "Session is closed")
_PYTHON_EXITING = ("cannot schedule new futures",)
_LOOP_GONE = ("Event loop is closed", "different event loop", "different loop")


@dataclass(eq=False)
class Courier:
    """Delivers one entry after another. Until `spare_until`, a client with no loop may get a spare one."""

    ledger: Ledger
    account: Account
    sender: Sender
    reasons: bool
    spare_until: float
    warn: Callable[[str], None]

    def __post_init__(self) -> None:
        self.stopping, self.done = False, threading.Event()
        self.claim: Claim | None = None
        self._client, self._awaiter, self._calls = self.sender.client(), Awaiter(), 0

    def run(self) -> None:
        try:
            with closing(self._awaiter):
                while not self.stopping and self._has_account() and self._deliver_next():
                    pass
        except Exception as error:
            self.warn(failure_message(error))
        finally:
            self.claim = self._client = None
            self.done.set()

    def _has_account(self) -> bool:
        return self._client is not None and self.sender.account(self.ledger) == self.account

    def _deliver_next(self) -> bool:
        with self.ledger.write() as session:
            self.claim = claim = claims.claim(session, self.account, time.time(), LEASE_SECONDS)
        if claim is None:
            return False
        result = self._attempt(claim)
        # Losing the result costs a repeat, or leaves the status unknown.
        for attempt in _RECORDING.copy():
            with attempt, self.ledger.write() as session:
                claims.settle(session, claim.entry, result)
        self.claim = None
        if result.attempted:
            count("forwards", source=self.account.source, status=result.status)
        if result.status in ("failed", "unknown"):
            status = f"has the status {result.status}: {result.note}"
            self.warn(f"Native feedback for {self.account.source!r} {status}. See `feedbackbridge outbox`.")
        return result.attempted and not result.our_pause

    def _attempt(self, claim: Claim) -> Result:
        adapter, self._calls = self.sender.adapter, 0
        delivery = claim.delivery if self.reasons else replace(claim.delivery, reason=None)
        try:
            facts = flows.complete(flows.drive(adapter.forward(self._client, delivery), self._perform))
        except (Exception, NoLoop) as error:
            self.sender.closed = says(error, _CLIENT_CLOSED)
            if not self.sender.closed and isinstance(error, Exception):
                return _result_of(error, adapter, claim, begun=self._calls > 0)
            if self._calls:
                return _result_of(Interrupted(), adapter, claim, begun=True)
            return Result("queued", attempted=False)
        return Result("sent", facts=dict(facts) if isinstance(facts, Mapping) else None)

    async def _perform(self, step: object) -> Any:
        if isinstance(step, Invoke):
            answer = await flows.perform_blocking(self._wait, step)
            self._calls += 1
            return answer
        if isinstance(step, Warn):
            self.warn(step.message)
        return None

    def _wait(self, awaitable: Awaitable[Any]) -> Any:
        self.sender.awaits = True
        # A rating that was begun on the spare loop is finished there.
        may_spare = time.monotonic() < self.spare_until or bool(self._calls and self._awaiter.spare)
        return self._awaiter.wait(awaitable, self.sender.loop, may_spare=may_spare)


def failure_message(error: Exception) -> str:
    return f"Could not deliver native feedback, which stays queued: {cause_of(error)}"


def retry_wait(attempts: int) -> float:
    """Gives the seconds to wait after that many attempts: random, under a ceiling that doubles each time."""
    return random.SystemRandom().uniform(SHORTEST_BACKOFF, backoff(attempts, 2, LONGEST_BACKOFF))


def _result_of(error: Exception, adapter: Adapter, claim: Claim, *, begun: bool) -> Result:
    """Decides what becomes of a failed attempt. `begun` says that one of its earlier calls went through."""
    now, entry = time.time(), claim.entry
    failure = failure_of(error, adapter)
    status, retry_after = failure or (None, None)
    # A vendor's message may quote a key or a user's text, so it is neither stored nor logged.
    note = type(error).__name__ + (f" (HTTP {status})" if status else "")

    if status is not None:
        temporary, maybe_delivered = status == 429 or status >= 500, not 400 <= status < 500
    elif is_one_of(error, NEVER_LEFT) or says(error, _PYTHON_EXITING):
        temporary, maybe_delivered = True, False
    else:
        temporary = failure is not None or is_one_of(error, _NO_ANSWER) or says(error, _LOOP_GONE)
        maybe_delivered = True

    wait = retry_wait(entry.attempts + 1)
    ours = now + min(wait, LONGEST_ACCOUNT_PAUSE) if temporary else 0.0
    theirs = now + min(retry_after, LONGEST_RETRY_AFTER) if temporary and retry_after else 0.0
    result = Result(
        "queued",
        note,
        maybe_delivered=maybe_delivered,
        due=max(now + wait, theirs),
        our_pause=ours,
        their_pause=theirs,
    )
    hopeless = entry.attempts + 1 >= GIVE_UP_AFTER_ATTEMPTS and now - entry.at > GIVE_UP_AFTER_SECONDS
    if (maybe_delivered or begun) and not claim.is_safe_to_repeat:
        return result._replace(status="unknown")
    return result if temporary and not hopeless else result._replace(status="failed")
