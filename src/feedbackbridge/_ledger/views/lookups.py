"""Finds turns and memories. Each query follows an index and has a limit, whatever the ledger's size."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..._model.records import Event, Member, RecallRecord
from ..._model.say import Address
from .. import corrections, outcomes, recalls, snapshots
from ..database import Session, first, select_in
from ..withholding import withheld_in

RECENT_RECALLS = 2_000
MEMORIES_READ = 10_000
_NEWEST_OUTCOMES = 50
_AFTER_ALL = "\U0010ffff"

_HEADS = """SELECT r.id, r.turn_id, r.query, s.answer FROM ({chosen}) c
            JOIN fb_recalls r ON r.id = c.id LEFT JOIN fb_signals s ON s.recall_id = r.id"""
_NEWEST = "SELECT id FROM fb_recalls WHERE id < ? ORDER BY id DESC LIMIT ?"
_NEWEST_OF_USER = "SELECT id FROM fb_recalls WHERE user_id = ? AND id < ? ORDER BY id DESC LIMIT ?"
_NEWEST_IN_SCOPE = """SELECT recall_id AS id FROM fb_recall_scopes WHERE scope = ? AND recall_id < ?
                      ORDER BY recall_id DESC LIMIT ?"""
_MEMORIES = "SELECT source, scope, memory_id, digest, text, times_shown, last_day, copy_key FROM fb_memories"


class Head(NamedTuple):
    """Enough of a recall to tell whether it is wanted."""

    id: str
    turn_id: str | None
    query: str | None
    answer: str | None


class StoredMemory(NamedTuple):
    source: str
    scope: str
    id: str
    digest: str
    text: str | None
    times_shown: int
    last_day: int
    copy_key: str | None


class Report(NamedTuple):
    """An outcome with what it is about."""

    event: Event
    recall_ids: tuple[str, ...]
    memory_ids: tuple[str, ...]
    standing: bool


def newest_heads(session: Session, scope: str | None, before: str | None, most: int) -> list[Head]:
    """Gives the newest recalls, or those that a user made or that touch a scope."""
    bounds = [before or _AFTER_ALL, most]
    if scope is None:
        rows = session.all(_HEADS.format(chosen=_NEWEST), bounds)
    else:
        rows = [
            row
            for chosen in (_NEWEST_OF_USER, _NEWEST_IN_SCOPE)
            for row in session.all(_HEADS.format(chosen=chosen), [scope, *bounds])
        ]
    return [Head(*row) for _, row in sorted({row[0]: row for row in rows}.items(), reverse=True)[:most]]


def turns_starting(session: Session, prefix: str, most: int) -> list[Address]:
    sql = """SELECT DISTINCT t.turn_id, coalesce(r.user_id, '') FROM (
                 SELECT * FROM fb_turns WHERE turn_id >= ? AND turn_id < ? ORDER BY turn_id LIMIT ?
             ) t JOIN fb_recalls r ON r.id = t.recall_id ORDER BY 1, 2"""
    rows = session.all(sql, [prefix, prefix + _AFTER_ALL, RECENT_RECALLS])
    named = {turn_id for turn_id, user in rows if user}
    return [Address(turn_id, user, exact=True) for turn_id, user in rows if user or turn_id not in named][
        :most
    ]


def recalls_rated_by(session: Session, outcome_id: str) -> list[RecallRecord]:
    sql = "SELECT DISTINCT v.recall_id FROM fb_events e JOIN fb_votes v ON v.seq = e.seq WHERE e.id = ?"
    return recalls.load_all(session, [recall_id for (recall_id,) in session.all(sql, [outcome_id])])


def signals(session: Session, recall_ids: Sequence[str]) -> list[tuple[Any, ...]]:
    """For each recall that has one: its id, the used pool indices as JSON, answer, follow-up and reaction."""
    sql = "SELECT recall_id, used, answer, followup, reaction FROM fb_signals WHERE recall_id IN (?)"
    return sorted(select_in(session, sql, [], recall_ids))


def reports_on(session: Session, recall_ids: Sequence[str], including: str) -> list[Report]:
    """Gives the newest outcomes on these recalls, newest first, and the one with the id `including`."""
    seqs = select_in(session, "SELECT DISTINCT seq FROM fb_votes WHERE recall_id IN (?)", [], recall_ids)
    wanted = {seq for (seq,) in sorted(seqs)[-_NEWEST_OUTCOMES:]}
    wanted.add(first(session, "SELECT seq FROM fb_events WHERE id = ?", [including]) or 0)
    return [report for seq in sorted(wanted, reverse=True) if (report := report_at(session, seq))]


def report_at(session: Session, seq: int) -> Report | None:
    if not seq or (event := outcomes.event_at(session, seq)) is None:
        return None
    votes = session.all(
        """SELECT v.recall_id, v.memory_id, l.seq FROM fb_votes v LEFT JOIN fb_live_votes l
           ON l.recall_id = v.recall_id AND l.rater = ? AND l.memory_id = v.memory_id AND l.seq = v.seq
           WHERE v.seq = ? ORDER BY v.recall_id, v.memory_id""",
        [event.rater, seq],
    )
    return Report(
        event,
        recall_ids=tuple(dict.fromkeys(recall_id for recall_id, _, _ in votes)),
        memory_ids=tuple(dict.fromkeys(memory_id for _, memory_id, _ in votes if memory_id)),
        standing=any(live for _, _, live in votes),
    )


def withheld_now(session: Session, source: str, pool: Sequence[Member]) -> dict[int, int]:
    """Gives each pool index that a search would withhold now, with the seq of the outcome behind that."""
    if not pool:
        return {}
    _, snapshot = snapshots.read(session, source, pool[0].scope, pool, (), with_counts=False)
    return withheld_in(snapshot, pool)


def pool_with_copy_keys(session: Session, recall: RecallRecord) -> list[Member]:
    stored = zip(recall.pool, corrections.copy_keys_and_texts(session, recall), strict=True)
    return [member._replace(copy_key=copy_key or "") for member, (copy_key, _) in stored]


def memories_with_id(session: Session, memory_id: str, scope: str | None, most: int) -> list[StoredMemory]:
    in_scope, values = ("", []) if scope is None else (" AND scope = ?", [scope])
    sql = f"{_MEMORIES} WHERE source = ? AND memory_id = ?{in_scope} LIMIT ?"
    return [
        StoredMemory(*row)
        for source in _sources(session)
        for row in session.all(sql, [source, memory_id, *values, most])
    ]


def memories_in(session: Session, scope: str | None) -> list[StoredMemory]:
    """Gives a scope's memories, or those of the scopes searched last, up to `MEMORIES_READ` in all."""
    scopes = [scope]
    if scope is None:
        newest = session.all(f"SELECT scope FROM fb_recalls ORDER BY id DESC LIMIT {RECENT_RECALLS}")
        scopes = list(dict.fromkeys(each for (each,) in newest))
    found: list[StoredMemory] = []
    for each in scopes:
        if (room := MEMORIES_READ - len(found)) <= 0:
            break
        found += [
            StoredMemory(*row) for row in session.all(f"{_MEMORIES} WHERE scope = ? LIMIT ?", [each, room])
        ]
    return found


def _sources(session: Session) -> Iterator[str]:
    """Steps through the key from one source to the next, where DISTINCT would read every row."""
    source = ""
    while source := first(session, "SELECT min(source) FROM fb_memories WHERE source > ?", [source]):
        yield source
