"""Stores what a correction does beside voting: the fact to lift, its doubts, and the holds that it ends."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .._feedback.correcting import StaleText, restored_by
from .._feedback.effects import Hold
from .._model.facts import TEXT_PART, may_be_one_agents
from .._model.records import Event, Fix, RecallRecord
from . import facts, recalls
from .database import Session, ask_in, first, insert, select_in

_SAME_TEXT = "source = h.source AND scope = h.scope AND memory_id = h.memory_id AND digest = h.digest"
_NOT_RETRACTED = "NOT EXISTS (SELECT 1 FROM fb_events x WHERE x.retracts = r.seq)"


class Effects(NamedTuple):
    """What a correction does now."""

    doubted: tuple[str, ...]
    restored: tuple[str, ...]
    written: bool
    """This correction, or the same one given earlier on its recall, has been written to the vendor."""


def store(session: Session, event: Event, fix: Fix, targets: Sequence[RecallRecord]) -> None:
    if fix.place:
        sql = insert("fb_corrections", "seq, recall_id, source, scope, copy_key, gist, written, needs_review")
        session.run(
            f"{sql} ON CONFLICT DO NOTHING",
            [event.seq, *fix.place, fix.text_key, fix.gist, 0, int(fix.needs_review)],
        )
    by_id = {recall.id: recall for recall in targets}
    doubted = [(by_id[key], by_id[key].member(memory_id)) for key, memory_id in fix.doubted if key in by_id]
    session.many(
        f"{insert('fb_doubts', 'source, memory_id, scope, digest, seq, recall_id')} ON CONFLICT DO NOTHING",
        [(recall.source, *member[:3], event.seq, recall.id) for recall, member in doubted if member.digest],
    )
    changed = places_of(session, [event.seq])
    for recall in targets:
        stale = _stale_texts(session, recall, event.seq)
        ended = restored_by(event, fix.text_key, recall, stale, _copy_keys(session, recall)) if stale else []
        rows = [(hold.seq, hold.recall_id, hold.memory_id) for hold in ended]
        session.many(
            insert("fb_restorations", "seq, source, scope, hold_seq, recall_id, memory_id"),
            [(event.seq, hold.source, hold.scope, *row) for hold, row in zip(ended, rows, strict=True)],
        )
        session.many("DELETE FROM fb_holds WHERE seq = ? AND recall_id = ? AND memory_id = ?", rows)
        changed += [(hold.source, hold.scope) for hold in ended]
    facts.refresh(session, changed)


def _stale_texts(session: Session, recall: RecallRecord, before: int) -> list[StaleText]:
    rows = select_in(
        session,
        f"""SELECT h.source, h.scope, h.digest, h.seq, h.recall_id, h.memory_id,
                (SELECT copy_key FROM fb_rated_texts WHERE {_SAME_TEXT}),
                (SELECT text FROM fb_memories WHERE {_SAME_TEXT})
            FROM fb_holds h JOIN fb_events e ON e.seq = h.seq
            WHERE e.verdict = 'stale' AND h.seq < ? AND h.source = ? AND h.scope IN (?)""",
        [before, recall.source],
        recalls.scopes_of(recall),
    )
    return [StaleText(Hold(*row[:6]), *row[6:]) for row in rows]


def _copy_keys(session: Session, recall: RecallRecord) -> list[str]:
    return [key for key, _ in copy_keys_and_texts(session, recall) if key]


def copy_keys_and_texts(session: Session, recall: RecallRecord) -> list[tuple[str | None, str | None]]:
    """Parallel to the pool. Both are None for a memory that has been deleted."""
    sql = """SELECT memory_id, scope, digest, copy_key, text FROM fb_memories
             WHERE source = ? AND scope = ? AND memory_id IN (?)"""
    # By scope, since every user may have a memory with the same id.
    ids = defaultdict(list)
    for member in recall.pool:
        ids[member.scope].append(member.id)
    rows = [row for scope in ids for row in select_in(session, sql, [recall.source, scope], ids[scope])]
    found = {row[:3]: (row[3], row[4]) for row in rows}
    return [found.get(member[:3], (None, None)) for member in recall.pool]


def unrestored(session: Session, holds: set[Hold]) -> set[Hold]:
    """Leaves out the holds that a correction has ended."""
    sql = f"""SELECT hold_seq, recall_id, memory_id FROM fb_restorations r
              WHERE {_NOT_RETRACTED} AND hold_seq IN (?)"""
    ended = set(select_in(session, sql, [], {hold.seq for hold in holds}))
    return {hold for hold in holds if (hold.seq, hold.recall_id, hold.memory_id) not in ended}


def restored_recalls(session: Session, seq: int) -> Collection[str]:
    """Gives the recalls on which the holds were made that the outcome ended."""
    return {each for (each,) in session.all("SELECT recall_id FROM fb_restorations WHERE seq = ?", [seq])}


def effects_of(session: Session, outcome_id: str) -> Effects:
    ours = "seq = (SELECT seq FROM fb_events WHERE id = ?)"
    doubted = session.ask(f"SELECT memory_id FROM fb_doubts WHERE {ours}", [outcome_id])
    restored = session.ask(f"SELECT memory_id FROM fb_restorations WHERE {ours}", [outcome_id])
    written = session.ask(
        f"""SELECT 1 FROM fb_corrections c JOIN fb_corrections o USING (source, scope, recall_id, copy_key)
            WHERE o.written = 1 AND c.{ours}""",
        [outcome_id],
    )
    ids = (tuple(sorted({each for (each,) in rows()})) for rows in (doubted, restored))
    return Effects(next(ids), next(ids), bool(written()))


def note_written(session: Session, outcome_id: str) -> None:
    seq = first(session, "SELECT seq FROM fb_events WHERE id = ?", [outcome_id])
    session.run("UPDATE fb_corrections SET written = 1 WHERE seq = ?", [seq])
    facts.refresh(session, places_of(session, [seq]))


def places_of(session: Session, seqs: Collection[int]) -> list[tuple[str, str]]:
    """Gives each source and scope in which one of these outcomes states or doubts a fact."""
    tables = ("fb_corrections", "fb_doubts")
    asked = [
        ask_in(session, f"SELECT source, scope FROM {table} WHERE seq IN (?)", [], seqs) for table in tables
    ]
    return [place for rows in asked for place in rows()]


def withholds_text(session: Session, source: str, scope: str, copy_key: str, digest: str) -> bool:
    """Whether a memory with this text would be withheld."""
    rows = session.all(
        f"""SELECT digest, (SELECT copy_key FROM fb_rated_texts WHERE {_SAME_TEXT})
            FROM fb_holds h WHERE source = ? AND scope = ?""",
        [source, scope],
    )
    return any(_covers(key, copy_key) if key else held == digest for held, key in rows)


def releasable(session: Session, memory_id: str) -> set[tuple[str, str, str]]:
    """Gives the source, scope and digest of each withheld copy of a memory, and of its suspected text."""
    found = set(session.all("SELECT source, scope, digest FROM fb_suspects WHERE memory_id = ?", [memory_id]))
    for table in ("fb_memories", "fb_rated_texts"):
        rows = session.all(
            f"""SELECT t.source, t.scope, t.digest, t.copy_key, m.copy_key FROM fb_holds h
                JOIN fb_rated_texts t USING (source, scope, memory_id, digest)
                JOIN {table} m ON m.source = t.source AND m.scope = t.scope AND m.memory_id = ?""",
            [memory_id],
        )
        found.update(row[:3] for row in rows if _covers(row[3], row[4] or ""))
    return found


def _covers(held: str, copy_key: str) -> bool:
    return held[:TEXT_PART] == copy_key[:TEXT_PART] and may_be_one_agents(held, copy_key)
