"""Reads a page's filters from its address, and keeps them for the links that it shows."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BeforeValidator

from feedbackbridge import InvalidInputError

from .. import _schemas as schemas
from .._reader import Filters

# A form sends the fields that were left blank too, and a pasted name often ends in a space.
_TYPED = BeforeValidator(lambda given: (given and given.strip()) or None)
Typed = Annotated[schemas.Id | None, _TYPED, Query()]
Day = Annotated[date | None, _TYPED, Query()]
Optional = Annotated[schemas.Id | None, BeforeValidator(lambda given: given or None), Query()]
Required = Annotated[schemas.Id, Query()]


async def _filters(
    request: Request,
    scope: Typed = None,
    source: Typed = None,
    since: Day = None,
    until: Day = None,
    everything: bool = False,
) -> Filters:
    if since and until and since > until:
        raise InvalidInputError("The first day is after the last. Swap them.")
    chosen = {"scope": scope, "source": source, "since": since, "until": until}
    request.state.chosen = {name: value for name, value in chosen.items() if value}
    return Filters(
        scope,
        source,
        datetime.combine(since, time.min, UTC) if since else None,
        datetime.combine(until, time.max, UTC) if until else None,
        everything,
    )


Chosen = Annotated[Filters, Depends(_filters)]
