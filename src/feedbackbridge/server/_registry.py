"""Which tokens and sessions are in force. The ledger keeps this, so that every worker knows at once."""

import json
import time
from contextlib import suppress

from feedbackbridge import Bridge, LedgerError

from .._ledger import tokens
from ..bridge import parts_of
from ..insights._access import moment
from . import _schemas as schemas
from ._errors import RefusalError
from ._tokens import Grant, Signer

_HOLDER = ("rater", "trust", "scopes", "shared", "rights")


class Registry:
    def __init__(self, bridge: Bridge, signer: Signer) -> None:
        self._database, self._signer = parts_of(bridge).ledger.database, signer
        self._known_ended: set[str] = set()

    def check(self, grant: Grant, session_id: str | None = None, *, for_search: bool = False) -> None:
        """Refuses a token that has been ended. A search goes on while the ledger is down."""
        ids = [each for each in (grant.id, *grant.made_from, session_id) if each]
        if ids and self._known_ended.isdisjoint(ids):
            try:
                self._refresh(grant, ids, urgent=for_search)
            except LedgerError:
                if not for_search:
                    raise
        if not self._known_ended.isdisjoint(ids):
            raise RefusalError("ended_token", "The token has been ended. Get a new one.")

    def add(self, grant: Grant) -> None:
        holder = None if grant.turn else json.dumps({name: getattr(grant, name) for name in _HOLDER})
        user = grant.rater if holder and not grant.rights else None
        row = tokens.Token(grant.id, grant.expires_at or 0, " ".join(grant.made_from), user, holder)
        with self._database.write(concurrent=True, unless_down=True) as session:
            tokens.add(session, row)

    def end(self, token_id: str, *, by: Grant) -> None:
        with self._database.read() as session:
            row = tokens.find(session, [token_id]).get(token_id)
        if row is None and self._signer.issued(token_id):
            row = tokens.Token(token_id, time.time() + schemas.LONGEST_LIFE)
        if row is None or not (by.id == row.id or not by.limited or by.id in row.made_from.split()):
            raise RefusalError("unknown_target", "No token that this one may end has that id.")
        holder = json.loads(row.holder or "{}")
        if holder and (holder["trust"] > by.trust or not {*holder["rights"]} <= {*by.rights}):
            raise RefusalError(
                "forbidden", "This token cannot end one with more trust or rights than its own."
            )
        self._end(row)

    def end_session(self, session_id: str, expires_at: int) -> None:
        self._end(tokens.Token(session_id, expires_at))

    def listed(self, by: Grant, *, after: str | None, limit: int) -> schemas.TokenList:
        """A token with limited scopes sees only those that were made from it."""
        # Ids with another prefix were signed under an earlier operator's token, and are void.
        prefix = self._signer.id_prefix
        with self._database.read() as session:
            rows = tokens.listed(
                session,
                above=prefix,
                below=min(after or f"{prefix}z", f"{prefix}z"),
                made_from=by.id if by.limited else None,
                limit=limit + 1,
            )
        items = [_described(row) for row in rows[:limit]]
        return schemas.TokenList(items, items[-1].id if rows[limit:] else None)

    def _refresh(self, grant: Grant, ids: list[str], *, urgent: bool) -> None:
        with self._database.read(urgent=urgent, quick=True) as session:
            rows = tokens.find(session, ids)
        ended = {row.id for row in rows.values() if row.ended}
        self._known_ended |= ended
        # `make_token` signs without a ledger, so its tokens are listed from their first use.
        if grant.id and not (ended or grant.turn or (grant.id in rows and rows[grant.id].holder)):
            with suppress(LedgerError):
                self.add(grant)

    def _end(self, row: tokens.Token) -> None:
        with self._database.write() as session:
            tokens.end(session, row)
        self._known_ended.add(row.id)


def _described(row: tokens.Token) -> schemas.ListedToken:
    holder = json.loads(row.holder or "{}")
    return schemas.ListedToken(
        id=row.id, expires_at=moment(row.expires), **holder | {"scopes": holder["scopes"] or ["*"]}
    )
