"""Finds whose a memory or a scope is, where the call does not say."""

from collections.abc import Sequence

from .database import Session, select_in


def by_id(session: Session, source: str, memory_ids: Sequence[str]) -> dict[str, str]:
    """Gives the scope of each memory that a search has returned, unless its id recurs in several."""
    sql = "SELECT memory_id, scope FROM fb_memories WHERE source = ? AND memory_id IN (?)"
    scopes: dict[str, set[str]] = {}
    for memory_id, scope in select_in(session, sql, [source], memory_ids):
        scopes.setdefault(memory_id, set()).add(scope)
    return {memory_id: found.pop() for memory_id, found in scopes.items() if len(found) == 1}


def is_shared(session: Session, scope: str) -> bool:
    """Says whether a scope is nobody's, or has been searched by a user whose own it is not."""
    sql = """SELECT 1 FROM fb_recall_scopes s JOIN fb_recalls r ON r.id = s.recall_id
             WHERE s.scope = ? AND r.user_id <> s.scope
                 AND NOT EXISTS (SELECT 1 FROM fb_owners o WHERE o.user_id = r.user_id AND o.scope = s.scope)
             LIMIT 1"""
    return not scope or bool(session.all(sql, [scope]))
