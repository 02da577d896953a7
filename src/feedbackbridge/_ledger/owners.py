"""Finds whose a memory is, for a vendor's reply that gives only its id."""

from collections.abc import Sequence

from .database import Session, select_in


def by_id(session: Session, source: str, memory_ids: Sequence[str]) -> dict[str, str]:
    """Gives the scope of each memory that a search has returned, unless its id recurs in several."""
    sql = "SELECT memory_id, scope FROM fb_memories WHERE source = ? AND memory_id IN (?)"
    scopes: dict[str, set[str]] = {}
    for memory_id, scope in select_in(session, sql, [source], memory_ids):
        scopes.setdefault(memory_id, set()).add(scope)
    return {memory_id: found.pop() for memory_id, found in scopes.items() if len(found) == 1}
