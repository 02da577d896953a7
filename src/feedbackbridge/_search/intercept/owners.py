"""Knows whose a scope is, where the vendor names it by an id of its own."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..._runtime.repair import fitted
from ..._runtime.telemetry import count, log
from ...adapter import Adapter, Flow

_KEPT_SECONDS = 300  # then the vendor is asked again, since a scope may have come to be shared
_MOST_KEPT = 20_000
_MOST_ASKED = 2
"""A search's own scope, and that of its memories. A call that spans more is nobody's own."""

Found = dict[tuple[str, str, str], tuple[str | None, float]]
"""By source, scope and the turn's user: the owner, and until when that holds."""


@dataclass(frozen=True)
class Owners:
    source: str
    adapter: Adapter
    client: Any
    found: Found

    def look_up(self, scopes: Iterable[str | None], user: str) -> Flow[None]:
        """A failure costs the user their say for a while, and never the call."""
        others = {scope for scope in scopes if scope and scope != user}
        for scope in sorted(others) if len(others) <= _MOST_ASKED else ():
            key = (self.source, scope, user)
            if self.found.get(key, (None, 0.0))[1] > time.monotonic():
                continue
            try:
                owner, kept = (yield from self.adapter.find_owner(self.client, scope, user)), _KEPT_SECONDS
            except Exception as error:
                count("failures", action="find a scope's owner", error=type(error).__name__)
                log.warning("Could not ask %s whose a scope is: %s.", self.source, type(error).__name__)
                owner, kept = None, _KEPT_SECONDS // 10
            if len(self.found) >= _MOST_KEPT:
                self.found.clear()
            self.found[key] = owner, time.monotonic() + kept

    def of(self, scopes: Iterable[str | None], user: str | None) -> dict[str, str]:
        """Gives the owner of each scope that is known to have one, and "" for each known to be shared."""
        owners = {}
        for scope in filter(None, set(scopes)):
            owner, until = self.found.get((self.source, scope, user or ""), (None, 0.0))
            if owner is None or until < time.monotonic() - _KEPT_SECONDS:
                owner = self.adapter.owner_of(scope)
            if owner is not None:
                owners[scope] = owner and fitted(owner)
        return owners
