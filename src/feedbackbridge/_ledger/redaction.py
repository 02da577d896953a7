"""What erasure does to a recall or a rater, and to all that derives from them.

Whatever is left must replay to the same state, so a vote that shares a recall with other scopes' votes
is never deleted: it is pointed at a placeholder, about which nothing is learned.
"""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from .._model.records import ERASED, RecallRecord
from . import evidence, outbox, recalls, replay, retraining, signals
from .database import Session, batches, run_in, select_in
from .tables import Rows, having


def leave_scope(
    session: Session, found: Sequence[RecallRecord], scope: str, source: str | None, asked: Collection[str]
) -> None:
    """Takes the scope's memories out of recalls, and empties those that it made or that are in `asked`."""
    ids = [recall.id for recall in found]
    rated = set(_column(session, "SELECT recall_id FROM fb_votes WHERE recall_id IN (?)", ids))
    turn_ids = _column(session, "SELECT turn_id FROM fb_turns WHERE recall_id IN (?)", ids)
    unneeded = []
    for recall in found:
        erased = scope if source in (None, recall.source) else None
        # A search that named neither scope nor user may have been made by any of the owners that it found.
        own = recall.id in asked or recall.scope in (scope, ERASED) or not (recall.scope or recall.user)
        shared = any(member.scope not in (erased, ERASED) for member in recall.pool)
        if own and not (shared and recall.id in rated):
            unneeded.append(recall)
        else:
            _redact(session, recall, erased, own)
    _remove(session, unneeded)
    _remove_emptied_turns(session, turn_ids)


def remove(session: Session, found: Sequence[RecallRecord]) -> None:
    """Removes recalls with their votes, and the outcomes that rated nothing else."""
    turn_ids = _column(session, "SELECT turn_id FROM fb_turns WHERE recall_id IN (?)", [r.id for r in found])
    _remove(session, found)
    _remove_emptied_turns(session, turn_ids)


def rename_rater(session: Session, name: str, nobody: str, most: int) -> bool:
    """What a user said about other scopes still counts, but is no longer theirs. False once none is left."""
    some = [seq for (seq,) in session.all(f"SELECT seq FROM fb_events WHERE rater = ? LIMIT {most}", [name])]
    if not some:
        return False
    on = _column(session, "SELECT recall_id FROM fb_votes WHERE seq IN (?)", some)
    # A recall's votes move together, and never ahead of the decision to set their rater aside.
    sql = """SELECT v.seq FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
             WHERE e.rater = ? AND v.recall_id IN (?)"""
    together = select_in(session, sql, [name], on)
    together += session.all(
        "SELECT seq FROM fb_events WHERE kind IN ('set_aside', 'reinstatement') AND rater = ?", [name]
    )
    seqs = {*some, *(seq for (seq,) in together)}
    erase_notes(session, seqs)
    for table in ("fb_events", "fb_ballots"):
        session.many(f"UPDATE {table} SET rater = ? WHERE seq = ?", [(nobody, seq) for seq in seqs])
    # Evidence carries a hash of its rater.
    sql = "SELECT id, source FROM fb_recalls WHERE id IN (SELECT recall_id FROM fb_votes WHERE seq IN (?))"
    rated: dict[str, str] = dict(select_in(session, sql, [], seqs))
    replay.rederive(session, rated)
    retraining.request(session, rated.values())
    return True


def erase_notes(session: Session, seqs: Collection[int]) -> None:
    run_in(session, "UPDATE fb_events SET reason = NULL, correction = NULL WHERE seq IN (?)", seqs)


def _remove(session: Session, found: Sequence[RecallRecord]) -> None:
    by_id = {recall.id: recall for recall in found}
    signals.erase(session, found)
    votes = select_in(session, "SELECT seq, recall_id FROM fb_votes WHERE recall_id IN (?)", [], by_id)
    if seqs := {seq for seq, _ in votes}:
        retraining.request(session, [by_id[recall_id].source for _, recall_id in votes])
        _remove_evidence(session, list(by_id), seqs)
        outbox.erase_recalls(session, list(by_id))
        for table in ("fb_live_votes", "fb_echoes", "fb_votes"):
            run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", by_id)
        standing = set(_column(session, "SELECT seq FROM fb_votes WHERE seq IN (?)", seqs))
        erase_notes(session, standing)
        _remove_outcomes(session, seqs - standing)
    _forget_asker(session, by_id)
    recalls.delete(session, found)


def _forget_asker(session: Session, recall_ids: Collection[str]) -> None:
    for table in having(Rows.OF_ASKER):
        run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", recall_ids)


def _remove_outcomes(session: Session, seqs: Collection[int]) -> None:
    for column in ("retracts", "seq"):
        run_in(session, f"DELETE FROM fb_events WHERE {column} IN (?)", seqs)
    for table in having(Rows.OF_OUTCOME):
        run_in(session, f"DELETE FROM {table} WHERE seq IN (?)", seqs)


def _remove_emptied_turns(session: Session, turn_ids: Collection[str]) -> None:
    emptied = {*turn_ids} - {
        *_column(session, "SELECT DISTINCT turn_id FROM fb_turns WHERE turn_id IN (?)", turn_ids)
    }
    _remove_outcomes(session, _column(session, "SELECT seq FROM fb_events WHERE turn_id IN (?)", emptied))
    run_in(session, "DELETE FROM fb_turn_states WHERE turn_id IN (?)", emptied)


def _redact(session: Session, recall: RecallRecord, scope: str | None, own: bool) -> None:
    """Keeps the recall's shape, on which other scopes' evidence depends."""
    votes = session.all("SELECT seq, memory_id FROM fb_votes WHERE recall_id = ?", [recall.id])
    gone = {member.id for member in recall.pool if member.scope == scope}
    if own:
        # Evidence about a named memory that was no candidate is filed under the recall's own scope.
        gone |= {each for _, each in votes if each} - {member.id for member in recall.pool}
        retraining.request(session, [recall.source])
        signals.erase(session, [recall])
        outbox.erase_recalls(session, [recall.id])
        _forget_asker(session, [recall.id])
    else:
        gone |= {each for _, each in votes if each and recall.member(each).scope == scope}
        for ids in batches(gone & {each for _, each in votes}):
            outbox.erase_memories(session, recall.source, ids)
    if votes and gone:
        _remove_evidence(session, [recall.id], {seq for seq, _ in votes}, only=gone)
    showed = not gone.isdisjoint(recall.shown_ids)
    if showed:
        signals.erase_texts(session, [recall.id])
    erase_notes(session, {seq for seq, named in votes if own or named in gone or (showed and not named)})

    names = {memory_id: _placeholder() for memory_id in gone}
    for table in ("fb_votes", "fb_live_votes", "fb_echoes"):
        session.many(
            f"UPDATE {table} SET memory_id = ? WHERE recall_id = ? AND memory_id = ?",
            [(names[memory_id], recall.id, memory_id) for memory_id in gone & {each for _, each in votes}],
        )
    pool = [
        each._replace(id=names[each.id], scope=ERASED, digest="0" * 16) if each.id in gone else each
        for each in recall.pool
    ]
    redacted = replace(recall, pool=pool)
    if own:
        redacted = replace(
            redacted, scope=ERASED, query=None, turn_id=None, route=None, context={}, user=None
        )
    recalls.rewrite(session, recall, redacted)


def _remove_evidence(
    session: Session, recall_ids: Sequence[str], seqs: set[int], only: set[str] | None = None
) -> None:
    """Removes the evidence and holds that recalls' votes gave, to all memories or `only` to some.

    It cannot wait for a later transaction, since others would meanwhile read evidence without its recall.
    """
    sql = "SELECT DISTINCT source, scope, memory_id, recall_id FROM fb_marks WHERE recall_id IN (?)"
    marks = [row for row in select_in(session, sql, [], recall_ids) if only is None or row[2] in only]
    for table in ("fb_marks", "fb_proofs"):
        session.many(
            f"DELETE FROM {table} WHERE recall_id = ? AND {evidence.MEMORY}",
            [(row[3], *row[:3]) for row in marks],
        )
    evidence.refill(session, {row[:3] for row in marks})
    sql = "SELECT seq, recall_id, memory_id FROM fb_holds WHERE seq IN (?)"
    holds = [
        row
        for row in select_in(session, sql, [], seqs)
        if row[1] in recall_ids and (only is None or row[2] in only)
    ]
    session.many("DELETE FROM fb_holds WHERE seq = ? AND recall_id = ? AND memory_id = ?", holds)


def _column(session: Session, sql: str, items: Collection[Any]) -> list[Any]:
    return [value for (value,) in select_in(session, sql, [], items)]


def _placeholder() -> str:
    return f"{ERASED} {os.urandom(6).hex()}"
