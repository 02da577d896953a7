"""Says where a memory was shown, and to whom. The proxy needs that to place a vendor's feedback call."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from .._ledger import recalls
from .._ledger.database import Session, select_in
from .._model.records import RecallRecord
from ..bridge import Bridge, parts_of

_NEWEST = 2_000
_AT_ONCE = 50
_COMPARED = 50


class Showing(NamedTuple):
    recall_id: str
    user: str | None
    scope: str
    """The memory's."""
    scopes: set[str]
    """All that the search reached."""
    context: Mapping[str, Any]
    seen_by_others: bool
    """It was lately shown in the turn of a user who is not its scope."""


def newest(
    bridge: Bridge, source: str, memory_id: str, recall_id: str | None, turn_id: str | None, user: str | None
) -> Showing | None:
    """Gives the newest search that showed the memory, and one of the user's own if there is any."""
    with parts_of(bridge).ledger.read() as session:
        found = _that_showed(session, source, memory_id, recall_id or turn_id)
        if not (recent := list(islice(found, _COMPARED))):
            return None
        if turn_id and not (recall_id or user) and len({each.user for each in recent}) > 1:
            return None  # several users have a turn with this id
        own = (each for each in chain(recent, found) if each.user == user)
        recall = next(own, recent[0]) if user else recent[0]
    scope = recall.member(memory_id).scope
    scopes = {recall.scope, *(member.scope for member in recall.pool)} - {""}
    seen_by_others = any(each.user not in (None, scope) for each in recent)
    return Showing(recall.id, recall.user, scope, scopes, recall.context, seen_by_others)


def ratings_by(
    bridge: Bridge, source: str, memory_id: str, rater: str, verdicts: Collection[str]
) -> list[str]:
    """The ids of a rater's outcomes that name the memory and were not retracted, less corrections."""
    sql = """SELECT DISTINCT e.id, e.seq FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
            JOIN fb_recalls r ON r.id = v.recall_id
        WHERE v.memory_id = ? AND v.memory_id <> '' AND r.source = ? AND e.rater = ? AND e.correction IS NULL
            AND NOT EXISTS (SELECT 1 FROM fb_events x WHERE x.retracts = e.seq) AND e.verdict IN (?)"""
    with parts_of(bridge).ledger.read() as session:
        rows = select_in(session, sql, [memory_id, source, rater], verdicts)
    return [id_ for id_, _ in sorted(rows, key=lambda row: row[1])]


def _that_showed(session: Session, source: str, memory_id: str, target: str | None) -> Iterator[RecallRecord]:
    """Those of a recall id or a turn id, or else the newest of the memory's scope and the rated ones."""
    if target:
        ids = [id_ for (id_,) in session.all(recalls.TARGET, [target, target])]
    else:
        sql = "SELECT DISTINCT scope FROM fb_memories WHERE source = ? AND memory_id = ? AND times_shown > 0"
        newest = f"""SELECT recall_id FROM fb_recall_scopes JOIN fb_recalls ON id = recall_id
            WHERE fb_recall_scopes.scope = ? AND source = ? ORDER BY recall_id DESC LIMIT {_NEWEST}"""
        rated = f"""SELECT recall_id FROM fb_votes WHERE memory_id = ? AND memory_id <> ''
            ORDER BY seq DESC LIMIT {_AT_ONCE}"""
        found = [session.all(newest, [scope, source]) for (scope,) in session.all(sql, [source, memory_id])]
        ids = [id_ for (id_,) in chain(*found, session.all(rated, [memory_id]))]
    ids = sorted(set(ids), reverse=True)
    for start in range(0, len(ids), _AT_ONCE):
        loaded = recalls.load_all(session, ids[start : start + _AT_ONCE])
        for recall in sorted(loaded, key=lambda each: each.id, reverse=True):
            if recall.source == source and memory_id in recall.shown_ids:
                yield recall
