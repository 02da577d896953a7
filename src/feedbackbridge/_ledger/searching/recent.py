"""Finds the newest recalls of a scope or a turn, with what is known of their answers."""

import time
from typing import NamedTuple

from ..database import Session

_MOST = 50
_WITHIN_SECONDS = 3600

_SELECT = """
    SELECT r.id, r.scope, r.turn_id, r.user_id, r.query,
        s.answer_digest IS NOT NULL, s.answer, s.followup_digest IS NOT NULL
    FROM fb_recalls r LEFT JOIN fb_signals s ON s.recall_id = r.id
    WHERE NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)"""


class Search(NamedTuple):
    """A recall, as far as matching needs it. Texts are None where they are not known."""

    id: str
    scope: str
    turn_id: str | None
    user: str | None
    query: str | None
    answered: bool
    answer: str | None
    followed_up: bool


def of_scope(session: Session, source: str, scope: str, one_source: bool = False) -> list[Search]:
    """The last hour's searches of `scope` in `source`, and those of the user by that name, newest first."""
    theirs = "r.source = ? AND (r.scope = ? OR r.user_id = ?)"
    if not one_source:
        theirs = "((r.source = ? AND r.scope = ?) OR r.user_id = ?)"
    sql = f"""{_SELECT} AND r.at > ? AND {theirs} AND r.id IN (
        SELECT id FROM (
            SELECT recall_id AS id FROM fb_recall_scopes WHERE scope = ? ORDER BY recall_id DESC LIMIT {_MOST}
        ) AS scoped UNION
        SELECT id FROM (SELECT id FROM fb_recalls WHERE user_id = ? ORDER BY id DESC LIMIT {_MOST}) AS asked
    ) ORDER BY r.id DESC"""
    since = time.time() - _WITHIN_SECONDS
    return [Search(*row) for row in session.all(sql, [since, source, scope, scope, scope, scope])]


def of_turn(session: Session, turn_id: str, user: str | None) -> list[Search]:
    """The searches with a turn id, newest first. With a `user`, none of another's turn."""
    sql = f"""{_SELECT} AND r.id IN (
        SELECT id FROM fb_turns t JOIN fb_recalls ON id = t.recall_id
        WHERE t.turn_id = ? AND (? = '' OR user_id IS NULL OR user_id = ?) ORDER BY id DESC LIMIT {_MOST}
    ) ORDER BY r.id DESC"""
    return [Search(*row) for row in session.all(sql, [turn_id, user or "", user or ""])]
