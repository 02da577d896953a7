"""Narrows a query to one scope without reading the whole ledger.

A user's scope has few recalls, and a query starts from those. A shared scope may have nearly all, so a query
starts from the newest rows, and keeps those that are in it.
"""

from ..database import Session, first

_FEW_RECALLS = 2000
RECALLS_IN_SCOPE = "SELECT recall_id FROM fb_recall_scopes WHERE scope = ?"
OUTCOMES_IN_SCOPE = f"SELECT seq FROM fb_votes WHERE recall_id IN ({RECALLS_IN_SCOPE})"
IS_IN_SCOPE = "EXISTS (SELECT 1 FROM fb_recall_scopes s WHERE s.scope = ? AND s.recall_id = r.id)"


def is_small(session: Session, scope: str | None) -> bool:
    sql = f"SELECT count(*) FROM ({RECALLS_IN_SCOPE} LIMIT {_FEW_RECALLS + 1}) found"
    return scope is not None and first(session, sql, [scope]) <= _FEW_RECALLS


def newest_outcomes(session: Session, scope: str | None, condition: str, most: int) -> tuple[str, list[str]]:
    """A query for the seqs of the newest outcomes that meet a condition, and its values."""
    values = [scope] if scope is not None and is_small(session, scope) else []
    narrowed = f"AND seq IN ({OUTCOMES_IN_SCOPE})" if values else ""
    return f"SELECT seq FROM fb_events WHERE {condition} {narrowed} ORDER BY seq DESC LIMIT {most}", values
