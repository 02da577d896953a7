"""What an error says about a delivery: whether it may have been applied, and when to try again."""

import random
import time
from contextlib import suppress

import tenacity

from .._ledger.outbox.claims import Claim, Result
from .._runtime.vendor_errors import NEVER_LEFT, http_failure, is_one_of, says
from ..adapter import Adapter
from ..errors import LedgerError

SHORTEST_BACKOFF, LONGEST_BACKOFF = 0.5, 900.0
# An outage rests the whole account, but only briefly: the cause may be one entry that the vendor chokes on.
LONGEST_ACCOUNT_PAUSE = 5.0
LONGEST_RETRY_AFTER = 86_400.0
GIVE_UP_AFTER_ATTEMPTS = 25
GIVE_UP_AFTER_SECONDS = 3 * 86_400.0
RECORDING = tenacity.Retrying(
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


def backoff(attempts: int) -> float:
    """Gives the seconds to wait after that many attempts: random, under a ceiling that doubles each time."""
    return random.SystemRandom().uniform(SHORTEST_BACKOFF, min(2 ** min(attempts, 32), LONGEST_BACKOFF))


def client_is_closed(error: BaseException) -> bool:
    return says(error, _CLIENT_CLOSED)


def result_of(error: Exception, adapter: Adapter, claim: Claim, *, begun: bool) -> Result:
    """Decides what becomes of a failed attempt. `begun` says that one of its earlier calls went through."""
    now, entry = time.time(), claim.entry
    failure = None
    with suppress(Exception):
        failure = adapter.failure(error)
    found = http_failure(error)
    status = (failure and failure.status) or found.status
    retry_after = (failure and failure.retry_after) or found.retry_after
    # A vendor's message may quote a key or a user's text, so it is neither stored nor logged.
    note = type(error).__name__ + (f" (HTTP {status})" if status else "")

    if status is not None:
        temporary, maybe_delivered = status == 429 or status >= 500, not 400 <= status < 500
    elif is_one_of(error, NEVER_LEFT) or says(error, _PYTHON_EXITING):
        temporary, maybe_delivered = True, False
    else:
        temporary = failure is not None or is_one_of(error, _NO_ANSWER) or says(error, _LOOP_GONE)
        maybe_delivered = True

    wait = backoff(entry.attempts + 1)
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
    if (maybe_delivered or begun) and not claim.route["idempotent"]:
        return result._replace(status="unknown")
    return result if temporary and not hopeless else result._replace(status="failed")
