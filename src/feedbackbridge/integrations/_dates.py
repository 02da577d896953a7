"""Reads when a result was stored, by which a judge's two facts are told apart as older and newer."""

from contextlib import suppress
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

_DATETIME = TypeAdapter(datetime)


def first_date(*given: object) -> datetime | None:
    """Takes datetimes, ISO 8601 and epoch times. One without a zone is in UTC."""
    for each in filter(None, given):
        with suppress(ValidationError):
            found = _DATETIME.validate_python(each)
            return found.replace(tzinfo=found.tzinfo or UTC)
    return None
