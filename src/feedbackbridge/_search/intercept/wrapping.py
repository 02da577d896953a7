"""A client and its adapter as joined to a bridge, and whose the vendor's scopes are."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from ..._forwarding import Forwarder
from ..._model.validation import check_id
from ..._reading.exchanges import Exchanges
from ..._runtime.repair import fitted
from ..._runtime.telemetry import count, log
from ...adapter import Adapter, Flow
from ..service import SearchService
from .stores import Stores

_OWNER_KEPT_SECONDS = 300  # then the vendor is asked again, since a scope may have come to be shared
_MOST_OWNERS_KEPT = 20_000
_MOST_OWNERS_ASKED = 2
"""A search's own scope, and that of its memories. A call that spans more is nobody's own."""


@dataclass(kw_only=True)
class Wrapping:
    client: Any
    adapter: Adapter
    name: str | None
    """The source's name, if the user gave one."""
    stores: Stores
    service: SearchService
    forwarder: Forwarder
    exchanges: Exchanges | None
    """None unless answers are taken from messages."""
    warned: set[str]

    def __post_init__(self) -> None:
        self.source = check_id("name", self.name or self.adapter.name)
        # Most vendors name a scope after its owner, and their searches are spared the questions.
        self.finds_owners = getattr(self.adapter.find_owner, "__func__", None) is not Adapter.find_owner
        self.has_owners = (
            self.finds_owners or getattr(self.adapter.owner_of, "__func__", None) is not Adapter.owner_of
        )

    def look_up_owners(self, scopes: Iterable[str], user: str) -> Flow[None]:
        """Asks the vendor whose its scopes are. A failure costs the user their say for a while, no more."""
        others, known = {scope for scope in scopes if scope != user}, self.stores.owners
        for scope in sorted(others) if len(others) <= _MOST_OWNERS_ASKED else ():
            key, kept = (self.source, scope, user), _OWNER_KEPT_SECONDS
            if known.get(key, (None, 0.0))[1] > time.monotonic():
                continue
            try:
                owner = yield from self.adapter.find_owner(self.client, scope, user)
            except Exception as error:
                count("failures", action="find a scope's owner", error=type(error).__name__)
                log.warning("Could not ask %s whose a scope is: %s.", self.source, type(error).__name__)
                owner, kept = None, kept // 10
            if len(known) >= _MOST_OWNERS_KEPT:
                known.clear()
            known[key] = owner, time.monotonic() + kept

    def owners_of(self, scopes: Collection[str], user: str | None) -> dict[str, str]:
        """Gives the owner of each scope that is known to have one, and "" for each known to be shared."""
        owners = {}
        for scope in filter(None, scopes):
            owner, until = self.stores.owners.get((self.source, scope, user or ""), (None, 0.0))
            if owner is None or until < time.monotonic() - _OWNER_KEPT_SECONDS:
                owner = self.adapter.owner_of(scope)
            if owner is not None:
                owners[scope] = owner and fitted(owner)
        return owners
