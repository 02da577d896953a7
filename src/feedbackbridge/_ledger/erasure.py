"""Removes a scope, a source or single memories from the log and from all that derives from it.

Whatever is left must replay to the same state, so a vote that shares a recall with other scopes' votes
is never deleted: it is pointed at a placeholder, about which nothing is learned.
"""

import os
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TypeAlias

from .._model.records import Member, RecallRecord
from . import evidence, outbox, recalls, replay, signals, training
from .database import BATCH, PAUSE, Session, batches, first, run_in, select_in

Write: TypeAlias = Callable[[], AbstractContextManager[Session]]

_PER_MEMORY = ("fb_marks", "fb_evidence", "fb_signal_windows")
_PER_SCOPE = (*_PER_MEMORY, "fb_holds")
_MEMORY_KEYS = "SELECT source, memory_id, scope, digest FROM fb_memories"


def erase_scope(write: Write, scope: str, source: str | None) -> bool:
    """False if the scope was not known."""
    where, values = (
        ("scope = ?", [scope]) if source is None else ("scope = ? AND source = ?", [scope, source])
    )
    finding = f"SELECT r.id FROM fb_recall_scopes s JOIN fb_recalls r ON r.id = s.recall_id WHERE s.{where}"

    def finish(session: Session) -> bool:
        for table in _PER_SCOPE:
            # Naming the sources lets the primary key find the rows.
            session.run(
                f"DELETE FROM {table} WHERE source IN (SELECT source FROM fb_blends) AND {where}", values
            )
        if scope and source is None:
            _erase_rater(session, scope)
            session.run("DELETE FROM fb_turn_states WHERE user_id = ?", [scope])
        return _erase_rest(session, where, values)

    return _erase(write, finding, values, lambda session, found: _leave_scope(session, found, scope), finish)


def erase_source(write: Write, source: str) -> None:
    def finish(session: Session) -> bool:
        for table in (*_PER_SCOPE, "fb_blends", "fb_counts", "fb_pauses", "fb_training", "fb_retraining"):
            session.run(f"DELETE FROM {table} WHERE source = ?", [source])
        return _erase_rest(session, "source = ?", [source])

    _erase(write, "SELECT r.id FROM fb_recalls r WHERE source = ?", [source], _remove, finish)


def erase_memories(session: Session, source: str, memory_ids: Collection[str]) -> bool:
    """Their votes hold no text and stay, and with them any hold. False if none of them was known."""
    stored = select_in(session, f"{_MEMORY_KEYS} WHERE source = ? AND memory_id IN (?)", [source], memory_ids)
    named = select_in(
        session,
        """SELECT v.seq, v.recall_id, v.memory_id FROM fb_votes v JOIN fb_recalls r ON r.id = v.recall_id
           WHERE r.source = ? AND v.memory_id <> '' AND v.memory_id IN (?)""",
        [source],
        memory_ids,
    )
    owned = {(scope, memory_id) for _, memory_id, scope, _ in stored}
    for _, recall_id, memory_id in named:
        if recall := recalls.load(session, recall_id):
            owned.add((recall.member(memory_id).scope, memory_id))
    if not owned:
        return False
    for ids in batches({memory_id for _, memory_id in owned}):
        outbox.erase_memories(session, source, ids)
    _erase_notes(session, {seq for seq, _, _ in named} | _noted_as_a_whole(session, source, owned))
    signals.erase_texts(session, _answered_from(session, source, owned))
    for scope, memory_id in owned:
        _forget(session, source, scope, memory_id)
    _delete_memories(session, stored)
    return True


def _erase(
    write: Write,
    finding: str,
    values: Sequence[str],
    erase_recalls: Callable[[Session, Sequence[RecallRecord]], None],
    finish: Callable[[Session], bool],
) -> bool:
    """Unrated recalls, the bulk, go a batch at a time so that others can write. The rest goes at once."""
    known = False
    while True:
        with write() as session:
            ids = session.all(f"{finding} AND {recalls.UNRATED} LIMIT {BATCH}", values)
            last = len(ids) < BATCH
            for some in batches([each for (each,) in (session.all(finding, values) if last else ids)]):
                erase_recalls(session, recalls.load_all(session, some))
                known = True
            if last:
                return finish(session) or known
        time.sleep(PAUSE)


def _erase_rest(session: Session, where: str, values: Sequence[str]) -> bool:
    session.run(f"DELETE FROM fb_events WHERE scope IS NOT NULL AND {where}", values)
    session.run(f"DELETE FROM fb_forgotten WHERE {where}", values)
    stored = session.all(f"{_MEMORY_KEYS} WHERE {where}", values)
    _delete_memories(session, stored)
    return bool(stored)


def _delete_memories(session: Session, keys: Sequence[tuple[str, ...]]) -> None:
    # In the order in which searches lock these rows, or the two could deadlock.
    session.many(f"DELETE FROM fb_memories WHERE {recalls.MEMORY_VERSION}", sorted(keys))


def _leave_scope(session: Session, found: Sequence[RecallRecord], scope: str) -> None:
    unneeded = []
    for recall in found:
        # A search that named no scope may have been made by any of the owners that it found.
        own = recall.scope in (scope, "", recalls.ERASED)
        shared = any(member.scope not in (scope, recalls.ERASED) for member in recall.pool)
        if own and not (shared and first(session, "SELECT 1 FROM fb_votes WHERE recall_id = ?", [recall.id])):
            unneeded.append(recall)
        else:
            _redact(session, recall, scope, own)
    _remove(session, unneeded)


def _remove(session: Session, found: Sequence[RecallRecord]) -> None:
    """With their votes, and the outcomes that rated nothing else."""
    ids = [recall.id for recall in found]
    signals.erase(session, found)
    votes = select_in(session, "SELECT seq, recall_id FROM fb_votes WHERE recall_id IN (?)", [], ids)
    if seqs := {seq for seq, _ in votes}:
        rated = {recall_id for _, recall_id in votes}
        training.request_retraining(session, [recall.source for recall in found if recall.id in rated])
        outbox.erase_recalls(session, ids)
        for table in ("fb_live_votes", "fb_echoes", "fb_votes"):
            run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", ids)
        standing = {
            seq for (seq,) in select_in(session, "SELECT seq FROM fb_votes WHERE seq IN (?)", [], seqs)
        }
        _erase_notes(session, standing)
        for column in ("retracts", "seq"):
            run_in(session, f"DELETE FROM fb_events WHERE {column} IN (?)", seqs - standing)
    recalls.delete(session, found)


def _redact(session: Session, recall: RecallRecord, scope: str, own: bool) -> None:
    """Keeps the recall's shape, on which other scopes' evidence depends."""
    votes = session.all("SELECT seq, memory_id FROM fb_votes WHERE recall_id = ?", [recall.id])
    gone = {member.id for member in recall.pool if member.scope == scope}
    if own:
        for memory_id in {each for _, each in votes if each} - {member.id for member in recall.pool}:
            gone.add(memory_id)
            _remove_evidence(session, recall, recall.member(memory_id), scope)
        training.request_retraining(session, [recall.source])
        signals.erase(session, [recall])
        outbox.erase_recalls(session, [recall.id])
        recalls.unlink(session, [recall.id])
    else:
        gone |= {each for _, each in votes if each and recall.member(each).scope == scope}
        for ids in batches(gone & {each for _, each in votes}):
            outbox.erase_memories(session, recall.source, ids)
    showed = not gone.isdisjoint(recall.shown_ids)
    if showed:
        signals.erase_texts(session, [recall.id])
    _erase_notes(session, {seq for seq, named in votes if own or named in gone or (showed and not named)})

    names = {memory_id: _placeholder() for memory_id in gone}
    for table in ("fb_votes", "fb_live_votes", "fb_echoes"):
        session.many(
            f"UPDATE {table} SET memory_id = ? WHERE recall_id = ? AND memory_id = ?",
            [(names[memory_id], recall.id, memory_id) for memory_id in gone & {each for _, each in votes}],
        )
    pool = [
        each._replace(id=names[each.id], scope=recalls.ERASED, digest="0" * 16) if each.id in gone else each
        for each in recall.pool
    ]
    redacted = replace(recall, pool=pool)
    if own:
        redacted = replace(
            redacted, scope=recalls.ERASED, query=None, turn_id=None, route=None, context={}, user=None
        )
    recalls.rewrite(session, recall, redacted)


def _remove_evidence(session: Session, recall: RecallRecord, member: Member, erased_scope: str) -> None:
    key = [recall.source, member.scope, member.id]
    session.run(f"DELETE FROM fb_marks WHERE {evidence.MEMORY} AND recall_id = ?", [*key, recall.id])
    if member.scope != erased_scope:
        evidence.refill(session, evidence.keys_of(recall, [member.id]))


def _erase_notes(session: Session, seqs: Collection[int]) -> None:
    run_in(session, "UPDATE fb_events SET reason = NULL, correction = NULL WHERE seq IN (?)", seqs)


def _erase_rater(session: Session, name: str) -> None:
    """What a user of this name said about other scopes still counts, but is no longer theirs."""
    if seqs := [seq for (seq,) in session.all("SELECT seq FROM fb_events WHERE rater = ?", [name])]:
        _erase_notes(session, seqs)
        nobody = _placeholder()
        for table in ("fb_events", "fb_live_votes", "fb_ballots"):
            session.run(f"UPDATE {table} SET rater = ? WHERE rater = ?", [nobody, name])
        # Evidence carries a hash of its rater.
        sql = (
            "SELECT id, source FROM fb_recalls WHERE id IN (SELECT recall_id FROM fb_votes WHERE seq IN (?))"
        )
        rated: dict[str, str] = dict(select_in(session, sql, [], seqs))
        replay.rederive(session, rated)
        training.request_retraining(session, rated.values())


def _noted_as_a_whole(session: Session, source: str, owned: set[tuple[str, str]]) -> set[int]:
    """Outcomes with a note on a whole recall that showed one of these memories, which it may quote."""
    rows = select_in(
        session,
        """SELECT v.seq, v.recall_id FROM fb_recall_scopes s
           JOIN fb_votes v ON v.recall_id = s.recall_id JOIN fb_events e ON e.seq = v.seq
           WHERE v.memory_id = '' AND coalesce(e.reason, e.correction) IS NOT NULL AND s.scope IN (?)""",
        [],
        {scope for scope, _ in owned},
    )
    showing = _showing(session, source, owned, {recall_id for _, recall_id in rows})
    return {seq for seq, recall_id in rows if recall_id in showing}


def _answered_from(session: Session, source: str, owned: set[tuple[str, str]]) -> set[str]:
    """Recalls that showed one of these memories, and have an answer or a follow-up that may quote it."""
    sql = """SELECT s.recall_id FROM fb_recall_scopes s JOIN fb_signals g ON g.recall_id = s.recall_id
             WHERE coalesce(g.answer, g.followup) IS NOT NULL AND s.scope IN (?)"""
    rows = select_in(session, sql, [], {scope for scope, _ in owned})
    return _showing(session, source, owned, {recall_id for (recall_id,) in rows})


def _showing(session: Session, source: str, owned: set[tuple[str, str]], recall_ids: set[str]) -> set[str]:
    return {
        recall.id
        for ids in batches(recall_ids)
        for recall in recalls.load_all(session, ids)
        if recall.source == source
        and any((recall.pool[n].scope, recall.pool[n].id) in owned for n in recall.shown)
    }


def _forget(session: Session, source: str, scope: str, memory_id: str) -> None:
    key = [source, scope, memory_id]
    # The machine that recorded a recall may have a clock that runs ahead of ours.
    newest = first(
        session,
        f"""SELECT max(at) FROM fb_recalls
            WHERE id IN (SELECT recall_id FROM fb_marks WHERE {evidence.MEMORY})""",
        key,
    )
    session.run(
        """INSERT INTO fb_forgotten (source, scope, memory_id, at) VALUES (?, ?, ?, ?)
           ON CONFLICT (source, memory_id, scope) DO UPDATE SET at = excluded.at
           WHERE excluded.at > fb_forgotten.at""",
        [*key, max(time.time(), newest or 0)],
    )
    for table in _PER_MEMORY:
        session.run(f"DELETE FROM {table} WHERE {evidence.MEMORY}", key)


def _placeholder() -> str:
    return f"{recalls.ERASED} {os.urandom(6).hex()}"
