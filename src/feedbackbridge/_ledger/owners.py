"""Notes whose each scope is, and finds whose a memory or a scope is where a call does not say."""

from collections.abc import Collection, Mapping, Sequence

from .database import Batch, Session, insert, select_in

NO_USER = "(no user)"
"""The owner of a name under which a vendor keeps an agent's memories, or the like. It may serve one user."""


def noting(source: str, owners: Mapping[str, str], no_users: Collection[str]) -> list[Batch]:
    """Gives the writes that say whose some scopes are, and which are no user's. Shared ones have no owner."""
    sql = f"{insert('fb_owners', 'source, scope, user_id')} ON CONFLICT (source, scope) DO"
    changed = "UPDATE SET user_id = excluded.user_id WHERE excluded.user_id <> fb_owners.user_id"
    return [
        (f"{sql} {changed}", [(source, *each) for each in sorted(owners.items())]),
        (f"{sql} NOTHING", [(source, name, NO_USER) for name in sorted(no_users)]),
    ]


def names_no_user(session: Session, source: str, name: str) -> bool:
    sql = "SELECT 1 FROM fb_owners WHERE source = ? AND scope = ? AND user_id = ?"
    return bool(session.all(sql, [source, name, NO_USER]))


def no_users_in(session: Session, name: str) -> tuple[str, ...]:
    """Gives the sources in which a name is known to be no user's."""
    sql = "SELECT source FROM fb_owners WHERE user_id = ? AND scope = ? ORDER BY source"
    return tuple(source for (source,) in session.all(sql, [NO_USER, name]))


def by_id(session: Session, source: str, memory_ids: Sequence[str]) -> dict[str, str]:
    """Gives the scope of each memory that a search has returned, unless its id recurs in several."""
    sql = "SELECT memory_id, scope FROM fb_memories WHERE source = ? AND memory_id IN (?)"
    scopes: dict[str, set[str]] = {}
    for memory_id, scope in select_in(session, sql, [source], memory_ids):
        scopes.setdefault(memory_id, set()).add(scope)
    return {memory_id: found.pop() for memory_id, found in scopes.items() if len(found) == 1}


def is_shared(session: Session, scope: str) -> bool:
    """Says whether a scope is known to be no one person's, by the vendor's word or by who searched it."""
    names = {
        scope,
        *(each for (each,) in session.all("SELECT user_id FROM fb_owners WHERE scope = ?", [scope])),
    }
    if "" in names:
        return True
    has_asked = "SELECT 1 FROM fb_recalls WHERE user_id = ? LIMIT 1"
    if NO_USER not in names and any(session.all(has_asked, [name]) for name in names):
        return False
    by_a_user = """SELECT 1 FROM fb_recall_scopes s JOIN fb_recalls r ON r.id = s.recall_id
                   WHERE s.scope = ? AND r.user_id IS NOT NULL LIMIT 1"""
    return bool(session.all(by_a_user, [scope]))


def has_had_a_turn(session: Session, user: str) -> bool:
    return bool(session.all("SELECT 1 FROM fb_recalls WHERE user_id = ? LIMIT 1", [user]))
