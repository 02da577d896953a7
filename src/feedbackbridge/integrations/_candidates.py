"""The ids and dates of candidates, for results that come without usable ones."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

_DATETIME = TypeAdapter(datetime)
_LONGEST_ID = 400


def text_id(text: str) -> str:
    """Short, because a model may have to copy it."""
    return f"m_{hashlib.sha256(text.encode(errors='surrogatepass')).hexdigest()[:16]}"


def usable_id(given: str | None, text: str = "") -> str:
    """A result with no id is known by its text, and one whose id is too long for the ledger by a digest."""
    return given if given and len(given) <= _LONGEST_ID else text_id(given or text)


def first_date(*given: object) -> datetime | None:
    """Takes datetimes, ISO 8601 and epoch times, in UTC if they have no zone. A judge needs it for order."""
    for each in filter(None, given):
        with suppress(ValidationError):
            found = _DATETIME.validate_python(each)
            return found.replace(tzinfo=found.tzinfo or UTC)
    return None
