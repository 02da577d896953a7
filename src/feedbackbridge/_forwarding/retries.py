"""What an error says about a delivery: whether it may have been applied, and when to try again."""

import math
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime

import tenacity

from .._ledger.outbox.claims import Claim, Result
from ..adapter import Adapter, Failure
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
_NEVER_LEFT = {
    *("ConnectError", "ConnectTimeout", "PoolTimeout", "ClientConnectorError"),
    *("ConnectionRefusedError", "gaierror"),
}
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
    return _says(error, _CLIENT_CLOSED)


def result_of(error: Exception, adapter: Adapter, claim: Claim, *, begun: bool) -> Result:
    """Decides what becomes of a failed attempt. `begun` says that one of its earlier calls went through."""
    now, entry = time.time(), claim.entry
    failure = None
    with suppress(Exception):
        failure = adapter.failure(error)
    found = _http_failure(error)
    status = (failure and failure.status) or found.status
    retry_after = (failure and failure.retry_after) or found.retry_after
    # A vendor's message may quote a key or a user's text, so it is neither stored nor logged.
    note = type(error).__name__ + (f" (HTTP {status})" if status else "")

    if status is not None:
        temporary, maybe_delivered = status == 429 or status >= 500, not 400 <= status < 500
    elif _is_one_of(error, _NEVER_LEFT) or _says(error, _PYTHON_EXITING):
        temporary, maybe_delivered = True, False
    else:
        temporary = failure is not None or _is_one_of(error, _NO_ANSWER) or _says(error, _LOOP_GONE)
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


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Yields an error and its causes. SDKs wrap their transport's errors, with `from` or without."""
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _is_one_of(error: Exception, names: set[str]) -> bool:
    return any(base.__name__ in names for each in _chain(error) for base in type(each).__mro__)


def _says(error: BaseException, phrases: tuple[str, ...]) -> bool:
    said = [str(each) for each in _chain(error) if type(each) is RuntimeError]
    return any(phrase in message for message in said for phrase in phrases)


def _http_failure(error: Exception) -> Failure:
    status, retry_after = None, None
    for each in _chain(error):
        for holder in (each, getattr(each, "response", None)):
            codes = (getattr(holder, name, None) for name in ("status_code", "status"))
            status = status or next((code for code in codes if isinstance(code, int)), None)
            with suppress(AttributeError):
                headers = {name.lower(): value for name, value in holder.headers.items()}  # type: ignore[union-attr]
                retry_after = retry_after or _seconds(headers.get("retry-after"))
    return Failure(status, retry_after)


def _seconds(header: str | None) -> float | None:
    """Reads Retry-After, which is a number of seconds or a date."""
    if not header:
        return None
    with suppress(ValueError):
        return float(header) if math.isfinite(float(header)) else None
    with suppress(ValueError, TypeError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return None
