"""Derives learned state again from the log, a little at a time and in place, so that it always holds."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from ..._learning import effects
from ..._learning.effects import Change, Derived, Entry, Hold
from ..correcting import corrections, facts
from ..database import Session, Sessions, select_in
from . import evidence, learning, retraining, training

_VOTES_AT_ONCE = 200
_MEMORIES_AT_ONCE = 50


def rederive(session: Session, recall_ids: Collection[str]) -> None:
    """Brings the live votes, holds and evidence of some recalls into line with the log."""
    stored, derived = _repair_rows(session, recall_ids)
    evidence.refill(session, {entry[:3] for entry in stored.evidence ^ derived.evidence})


def rederive_for(session: Session, recall_ids: Collection[str], rater: str) -> list[Change]:
    """Is like `rederive`, and says what became of one rater's votes."""
    before = {each.recall.id: each for each in learning.load_live(session, recall_ids, rater)}
    rederive(session, recall_ids)
    after = {each.recall.id: each for each in learning.load_live(session, recall_ids, rater)}
    return [
        Change(before.get(key, each._replace(live=[])), after.get(key, each._replace(live=[])))
        for key, each in sorted((before | after).items())
    ]


def rebuild(database: Sessions, progress: Callable[[int], None]) -> None:
    """Repairs the rows of each rated recall, then each memory's window, then the shared weights."""
    after = ""
    while True:
        with database.write() as session:
            if not (recall_ids := _next_recalls(session, after)):
                break
            _repair_rows(session, recall_ids)
        after = recall_ids[-1]
        progress(len(recall_ids))
    place: Sequence[str] = ("", "", "")
    while True:
        with database.write() as session:
            if not (keys := _next_memories(session, place)):
                break
            evidence.refill(session, keys)
        place = keys[-1]
    with database.write() as session:
        session.run(
            """DELETE FROM fb_holds WHERE NOT EXISTS (
                   SELECT 1 FROM fb_votes v WHERE v.seq = fb_holds.seq AND v.recall_id = fb_holds.recall_id
               )"""
        )
        sources = [each for (each,) in session.all("SELECT source FROM fb_blends")]
    retraining.run(database, sources, progress)


def _repair_rows(session: Session, recall_ids: Collection[str]) -> tuple[Derived, Derived]:
    def rows(columns: str, table: str) -> list[tuple[Any, ...]]:
        return select_in(session, f"SELECT {columns} FROM {table} WHERE recall_id IN (?)", [], recall_ids)

    logged = learning.says_in(
        select_in(session, f"{learning.VOTES} WHERE v.recall_id IN (?)", [], recall_ids)
    )
    seqs = {vote.seq for votes in logged.values() for vote in votes}
    sql = "SELECT retracts FROM fb_events WHERE retracts IN (?)"
    retracted = {seq for (seq,) in select_in(session, sql, [], seqs)}
    aside = set_aside_to(session)
    says = [
        effects.still_live(each, retracted, aside.get(each.rater, 0))
        for each in learning.load(session, recall_ids, logged)
    ]
    derived = effects.derive(says)
    derived = derived._replace(holds=corrections.unrestored(session, _unreleased(session, derived.holds)))

    holds = select_in(session, f"SELECT {learning.HOLD_COLUMNS} FROM fb_holds WHERE seq IN (?)", [], seqs)
    ours = set(recall_ids)
    stored = Derived(
        set(rows(learning.LIVE_COLUMNS, "fb_live_votes")),
        {hold for hold in map(Hold._make, holds) if hold.recall_id in ours},
        set(map(Entry._make, rows(evidence.ENTRY_COLUMNS, "fb_marks"))),
    )
    learning.write_rows(session, stored, derived, {each.recall.id: each.recall.fingerprint for each in says})
    facts.refresh(session, corrections.places_of(session, seqs))
    training.add_models(session, {each.recall.source for each in says})
    return stored, derived


def set_aside_to(session: Session) -> dict[str, int]:
    """Gives, for each rater, the seq up to which their outcomes are set aside, or 0."""
    sql = "SELECT seq, rater, kind FROM fb_events WHERE kind IN ('set_aside', 'reinstatement')"
    return {rater: seq if kind == "set_aside" else 0 for seq, rater, kind in sorted(session.all(sql))}


def _unreleased(session: Session, holds: set[Hold]) -> set[Hold]:
    sql = "SELECT source, scope, digest, seq FROM fb_events WHERE kind = 'release' AND scope IN (?)"
    released = {row[:3]: row[3] for row in sorted(select_in(session, sql, [], {h.scope for h in holds}))}
    return {hold for hold in holds if hold.seq > released.get(hold[:3], 0)}


def _next_recalls(session: Session, after: str) -> list[str]:
    """Gives the next few that have votes, and any among them with rows that no vote accounts for."""
    sql = f"SELECT recall_id FROM fb_votes WHERE recall_id > ? ORDER BY recall_id LIMIT {_VOTES_AT_ONCE}"
    found = {recall_id for (recall_id,) in session.all(sql, [after])}
    span, values = ("AND recall_id <= ?", [after, max(found)]) if found else ("", [after])
    for table in ("fb_live_votes", "fb_marks"):
        sql = f"SELECT DISTINCT recall_id FROM {table} WHERE recall_id > ? {span}"
        found |= {recall_id for (recall_id,) in session.all(sql, values)}
    return sorted(found)


def _next_memories(session: Session, after: Sequence[str]) -> list[evidence.Key]:
    key = "source, scope, memory_id"
    found = {
        row
        for table in ("fb_marks", "fb_evidence")
        for row in session.all(
            f"""SELECT DISTINCT {key} FROM {table} WHERE ({key}) > (?, ?, ?)
                ORDER BY {key} LIMIT {_MEMORIES_AT_ONCE}""",
            after,
        )
    }
    return sorted(found)[:_MEMORIES_AT_ONCE]
