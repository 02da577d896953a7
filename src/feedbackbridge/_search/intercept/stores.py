"""Keeps two stores of one vendor from sharing verdicts and erasures under the vendor's default name."""

import hashlib
from contextlib import suppress
from typing import Any

from ..._ledger import Ledger, settings
from ...adapter import Adapter
from ...errors import InvalidInputError, LedgerError


class Stores:
    """Knows which store each default name stands for.

    The ledger keeps a store's place. Its account is compared only within one bridge, because that may go by
    a key, and a new key at the next start is far more often the same account than another.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._seen: dict[str, tuple[str, str]] = {}
        self._settled: set[tuple[str, str]] = set()
        self.owners: dict[tuple[str, str, str], tuple[str | None, float]] = {}
        """By source, scope and the turn's user: whose the scope is, and until when that holds."""

    def admit(self, adapter: Adapter, client: Any, name: str | None) -> None:
        """Refuses a client that has no `name`, if the default name belongs to another store."""
        if name not in (None, adapter.name):
            return
        source, place, account = adapter.name, "", ""
        # A client that cannot say where it points is taken on trust.
        with suppress(Exception):
            place = adapter.place(client)
            account = adapter.account(client)
        is_another = self._seen.get(source, (place, account)) != (place, account)
        if not name and (is_another or not self._has_place(source, place, moved=False)):
            raise InvalidInputError(
                f"The source {source!r} stands for another store or account, whose verdicts must not "
                f"reach this one. Name each, as in wrap(client, name='{source}-staging'). If it is the same "
                f"store under a new address or key, say so with name={source!r}."
            )
        if name:
            self._has_place(source, place, moved=True)
        self._seen[source] = place, account

    def _has_place(self, source: str, place: str, *, moved: bool) -> bool:
        """Says whether the ledger has the source at this place, after noting a first place or a move."""
        if not place or (source, place) in self._settled:
            return True
        digest = hashlib.sha256(place.encode(errors="surrogatepass")).hexdigest()[:16]
        # An application must be able to start while its ledger is down.
        with suppress(LedgerError):
            if settings.settle(self._ledger.database, f"place:{source}", digest, overwrite=moved) != digest:
                return False
        self._settled.add((source, place))
        return True
