"""Keeps a query from reading the whole ledger, also when it is narrowed to one scope.

A user's scope has few recalls, and a query starts from those. A shared scope may have nearly all, so a query
starts from the newest rows, and keeps those that are in it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ..database import Session, first
from ..store import Ledger

_FEW_RECALLS = 2000
RECALLS_IN_SCOPE = "SELECT recall_id FROM fb_recall_scopes WHERE scope = ?"
# An outcome on a turn that searched nothing has no votes, and its user as its scope.
_OUTCOMES_IN_SCOPE = f"""SELECT seq FROM fb_votes WHERE recall_id IN ({RECALLS_IN_SCOPE})
                         UNION ALL SELECT seq FROM fb_events WHERE scope = ?"""
IS_IN_SCOPE = "EXISTS (SELECT 1 FROM fb_recall_scopes s WHERE s.scope = ? AND s.recall_id = r.id)"


@contextmanager
def reading(ledger: Ledger, *, by_index: bool) -> Iterator[Session]:
    """A consistent read. `by_index` keeps PostgreSQL from scanning a table for a few thousand rows."""
    with ledger.read(consistent=True) as session:
        if by_index and ledger.location.startswith(("postgresql://", "postgres://")):
            settings = ("enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit")
            session.all("SELECT " + ", ".join(f"set_config('{name}', 'off', true)" for name in settings))
        yield session


def is_small(session: Session, scope: str | None) -> bool:
    sql = f"SELECT count(*) FROM ({RECALLS_IN_SCOPE} LIMIT {_FEW_RECALLS + 1}) found"
    return scope is not None and first(session, sql, [scope]) <= _FEW_RECALLS


def newest_outcomes(session: Session, scope: str | None, condition: str, most: int) -> tuple[str, list[str]]:
    """A query for the seqs of the newest outcomes that meet a condition, and its values."""
    values = [scope, scope] if scope is not None and is_small(session, scope) else []
    narrowed = f"AND seq IN ({_OUTCOMES_IN_SCOPE})" if values else ""
    return f"SELECT seq FROM fb_events WHERE {condition} {narrowed} ORDER BY seq DESC LIMIT {most}", values
