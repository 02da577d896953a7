"""What erasure does to a recall or a rater, and to all that derives from them.

Whatever is left must replay to the same state, so a vote that shares a recall with other scopes' votes
is never deleted: it is pointed at a placeholder, about which nothing is learned.
"""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ..._model.records import ERASED, NO_USERS, RecallRecord, turn_key
from .. import outbox, recalls
from ..correcting import facts
from ..database import Session, batches, run_in, select_in
from ..feedback import evidence, outcomes, replay, retraining, signals
from .person import Person, Scope
from .whose_rows import Rows, having


def leave(session: Session, ids: Sequence[str], person: Person, scope: Scope, asked: Collection[str]) -> None:
    """Takes the scope's memories out of recalls, and empties those that it made or that are in `asked`."""
    found = recalls.load_all(session, ids)
    votes = select_in(session, "SELECT seq, recall_id FROM fb_votes WHERE recall_id IN (?)", [], ids)
    rated = {recall_id for _, recall_id in votes}
    approved = person.approved(session, {seq for seq, _ in votes})
    needed = set(_column(session, "SELECT recall_id FROM fb_corrections WHERE seq IN (?)", approved))
    sql = "SELECT recall_id FROM fb_signals WHERE used IS NOT NULL AND recall_id IN (?)"
    answered = set(_column(session, sql, ids))
    turns = _turns_of(session, found)
    unneeded, taught = [], set()
    for recall in found:
        erased = scope.name if scope.covers(recall.source) else None
        # A search that named neither scope nor user may have been made by any of the owners that it found.
        own = recall.id in asked or recall.scope in (scope.name, ERASED) or not (recall.scope or recall.user)
        shared = any(member.scope not in (erased, ERASED) for member in recall.pool)
        if own and recall.id in answered and recall.scope != ERASED:
            taught.add(recall.source)
        if own and not (shared and recall.id in rated) and recall.id not in needed:
            unneeded.append(recall)
        else:
            _redact(session, recall, erased, own, approved)
    retraining.request(session, taught, answers=True)
    _remove(session, unneeded, approved)
    _remove_emptied_turns(session, turns)


def remove(session: Session, found: Sequence[RecallRecord]) -> None:
    """Removes recalls with their votes, and the outcomes that rated nothing else."""
    turns = _turns_of(session, found)
    _remove(session, found)
    _remove_emptied_turns(session, turns)


def erase_words(session: Session, ids: Sequence[str]) -> None:
    """Takes all text out of recalls and their outcomes, and keeps what the votes need to go on counting."""
    found = recalls.load_all(session, ids)
    turns = _turns_of(session, found)
    signals.erase(session, found)
    erase_notes(session, _column(session, "SELECT seq FROM fb_votes WHERE recall_id IN (?)", ids))
    outbox.erase_recalls(session, ids)
    _forget_asker(session, ids)
    for recall in found:
        recalls.rewrite(
            session, recall, replace(recall, query=None, turn_id=None, route=None, context=_wordless(recall))
        )
    _remove_emptied_turns(session, turns)


def rename_rater(session: Session, person: Person, nobody: str, left: set[int], most: int) -> bool:
    """What a user said about other scopes still counts, but is no longer theirs.

    It takes some of the seqs out of `left`, and says whether any remain.
    """
    some = sorted(left)[:most]
    on = _column(session, "SELECT recall_id FROM fb_votes WHERE seq IN (?)", some)
    # A recall's votes move together.
    seqs = {
        *some,
        *left.intersection(_column(session, "SELECT seq FROM fb_votes WHERE recall_id IN (?)", on)),
    }
    left -= seqs
    erase_notes(session, seqs, person.approved(session, seqs))
    # An outcome on a turn that searched nothing teaches nothing, and holds the turn's id.
    sql = "SELECT seq, turn_id FROM fb_events WHERE scope IS NULL AND turn_id IS NOT NULL AND seq IN (?)"
    searchless = select_in(session, sql, [], seqs)
    _remove_outcomes(session, [seq for seq, _ in searchless])
    _remove_emptied_turns(session, {(turn_id, "") for _, turn_id in searchless})
    for table, column in (("fb_events", "seq"), ("fb_events", "retracts"), ("fb_ballots", "seq")):
        # The rater is hidden from its index, which may hold thousands.
        sql = f"UPDATE {table} SET rater = ? WHERE rater || '' = ? AND {column} = ?"
        session.many(sql, [(nobody, person.name, seq) for seq in seqs])
    _pass_on_decisions(session, person.name, nobody)
    # Evidence carries a hash of its rater.
    sql = "SELECT id, source FROM fb_recalls WHERE id IN (SELECT recall_id FROM fb_votes WHERE seq IN (?))"
    rated: dict[str, str] = dict(select_in(session, sql, [], seqs))
    replay.rederive(session, rated)
    retraining.request(session, rated.values())
    return bool(left)


def _pass_on_decisions(session: Session, name: str, nobody: str) -> None:
    """What was set aside stays so under the new name, and under the old one while that has outcomes."""
    if not session.all("SELECT 1 FROM fb_events WHERE rater = ? AND kind = 'outcome' LIMIT 1", [name]):
        kinds = "'set_aside', 'reinstatement', 'retraction'"
        session.run(f"UPDATE fb_events SET rater = ? WHERE rater = ? AND kind IN ({kinds})", [nobody, name])
    elif (aside := replay.set_aside_to(session)).get(name) and nobody not in aside:
        outcomes.append(session, "set_aside", rater=nobody)


def erase_notes(session: Session, seqs: Collection[int], approved: Collection[int] = ()) -> None:
    """An `approved` correction stays. Its reason does not, since that may quote the user."""
    run_in(session, "UPDATE fb_events SET reason = NULL WHERE seq IN (?)", seqs)
    run_in(session, "UPDATE fb_events SET correction = NULL WHERE seq IN (?)", {*seqs} - {*approved})
    facts.erase_said(session, {*seqs} - {*approved})


def _remove(session: Session, found: Sequence[RecallRecord], approved: Collection[int] = ()) -> None:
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
        erase_notes(session, standing, approved)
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


def _turns_of(session: Session, found: Sequence[RecallRecord]) -> set[tuple[str, str]]:
    """Gives each as its id and its user, since two users may give their turns the same id."""
    users = {recall.id: recall.user or "" for recall in found}
    rows = select_in(session, "SELECT turn_id, recall_id FROM fb_turns WHERE recall_id IN (?)", [], users)
    return {(turn_id, users[recall_id]) for turn_id, recall_id in rows}


def _remove_emptied_turns(session: Session, turns: set[tuple[str, str]]) -> None:
    ids = {turn_id for turn_id, _ in turns}
    sql = """SELECT t.turn_id, coalesce(r.user_id, '') FROM fb_turns t JOIN fb_recalls r ON r.id = t.recall_id
             WHERE t.turn_id IN (?)"""
    emptied = turns.difference(select_in(session, sql, [], ids))
    # Before format 3, a turn's key was its bare id.
    keys = emptied | {(turn_key(*turn), turn[1]) for turn in emptied}
    sql = "SELECT seq, turn_id, coalesce(scope, '') FROM fb_events WHERE turn_id IN (?)"
    rows = select_in(session, sql, [], {key for key, _ in keys})
    _remove_outcomes(session, [row[0] for row in rows if row[1:] in keys])
    session.many("DELETE FROM fb_turn_states WHERE turn_id = ? AND coalesce(user_id, '') = ?", sorted(keys))


def _redact(
    session: Session, recall: RecallRecord, scope: str | None, own: bool, approved: Collection[int]
) -> None:
    """Keeps the recall's shape, on which other scopes' evidence depends."""
    votes = session.all("SELECT seq, memory_id FROM fb_votes WHERE recall_id = ?", [recall.id])
    gone = {member.id for member in recall.pool if member.scope == scope}
    if own:
        # Evidence about a named memory that was no candidate is filed under the recall's own scope.
        gone |= {each for _, each in votes if each} - {member.id for member in recall.pool}
        retraining.request(session, [recall.source])
        signals.erase(session, [recall])
        # The sender's tag is a hash of their name.
        session.run("UPDATE fb_signals SET sender = 0 WHERE recall_id = ? AND sender <> 0", [recall.id])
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
    quoting = {seq for seq, named in votes if own or named in gone or (showed and not named)}
    erase_notes(session, quoting, approved)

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
            redacted, scope=ERASED, query=None, turn_id=None, route=None, context=_wordless(recall), user=None
        )
    if scope in redacted.context.get(NO_USERS, ()):
        rest = [name for name in redacted.context[NO_USERS] if name != scope]
        redacted = replace(redacted, context={**redacted.context, NO_USERS: rest})
    recalls.rewrite(session, recall, redacted)


def _wordless(recall: RecallRecord) -> dict[str, Any]:
    """Keeps of a context only what denies a say, which a rebuild would otherwise grant."""
    return {key: value for key, value in recall.context.items() if key == NO_USERS}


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
