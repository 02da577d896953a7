"""Reads a vendor's error without importing its SDK or its HTTP library."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ..adapter import Adapter, Failure

# By name, to cover httpx, aiohttp and their kin without importing them.
NEVER_LEFT = {
    *("ConnectError", "ConnectTimeout", "PoolTimeout", "ClientConnectorError"),
    *("ConnectionRefusedError", "gaierror"),
}
# A bad key, no credit, no such thing, too many requests. Not 403, which may be a plan's limit on the count.
_REFUSED_AT_ANY_SIZE = {401, 402, 404, 429}


def fails_at_any_size(error: Exception, adapter: Adapter) -> bool:
    """Says whether a search for fewer results would fail in the same way."""
    status = (failure_of(error, adapter) or Failure()).status
    return status in _REFUSED_AT_ANY_SIZE or is_one_of(error, {*NEVER_LEFT, "AuthenticationError"})


def failure_of(error: Exception, adapter: Adapter) -> Failure | None:
    """Gives what the adapter reads from an error, or else what it says itself. None if that is nothing."""
    found = http_failure(error)
    with suppress(Exception):
        if told := adapter.failure(error):
            return Failure(told.status or found.status, told.retry_after or found.retry_after)
    return found if any(found) else None


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yields an error and its causes. SDKs wrap their transport's errors, with `from` or without."""
    seen = set[int]()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def is_one_of(error: Exception, names: set[str]) -> bool:
    return any(base.__name__ in names for each in causes(error) for base in type(each).__mro__)


def says(error: BaseException, phrases: tuple[str, ...]) -> bool:
    said = [str(each) for each in causes(error) if type(each) is RuntimeError]
    return any(phrase in message for message in said for phrase in phrases)


def http_failure(error: Exception) -> Failure:
    status, retry_after = None, None
    for each in causes(error):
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
