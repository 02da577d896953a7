"""Knows the names under which a vendor keeps a scope that is no user's, such as an agent's handbook.

The ledger files a user of that name under the same scope, so they get no say even over their own memories.
"""

import time
from collections.abc import Iterable

from .._ledger import Ledger
from .._ledger.searching import owners

_KEPT_SECONDS = 300  # then the ledger is asked again, since another process may have met such a scope
_MOST_KEPT = 20_000


class Namesakes:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._known: dict[tuple[str, str], tuple[bool, float]] = {}

    def note(self, source: str, names: Iterable[str]) -> None:
        """Takes an adapter's word, which the ledger may not have yet."""
        for name in names:
            self._keep(source, name, True)

    def is_one(self, source: str, user: str) -> bool:
        found, until = self._known.get((source, user), (False, 0.0))
        if until <= time.monotonic():
            with self._ledger.read_for_search() as session:
                found = owners.names_no_user(session, source, user)
            self._keep(source, user, found)
        return found

    def _keep(self, source: str, name: str, found: bool) -> None:
        if len(self._known) >= _MOST_KEPT:
            self._known.clear()
        self._known[source, name] = found, time.monotonic() + _KEPT_SECONDS
