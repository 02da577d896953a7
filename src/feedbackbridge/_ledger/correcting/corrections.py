"""Stores what a correction does beside voting: its fact and the write of it, its doubts, and what it ends."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..._learning.effects import Hold
from ..._learning.restating import Relation, relation, rewords
from ..._model.facts import Kind, agent_part, are_copies
from ..._model.records import Event, Fix, OutcomeRequest, Place, RecallRecord
from .. import recalls
from ..database import Session, ask_in, first, insert, select_in
from . import facts
from .facts import stands

_SAME_TEXT = "source = h.source AND scope = h.scope AND memory_id = h.memory_id AND digest = h.digest"
_NOT_RETRACTED = "NOT EXISTS (SELECT 1 FROM fb_events x WHERE x.retracts = r.seq)"
_CLAIM_SECONDS = 300
"""After this long, the call that claimed a write is taken to have died."""
_QUEUE_SECONDS = 600
"""For so long, a fact that the vendor has queued may not be found."""
_FAILED = 0.0
_OF_OUTCOME = "seq = (SELECT seq FROM fb_events WHERE id = ?)"
_OURS = f"scope = ? AND {_OF_OUTCOME}"


class Effects(NamedTuple):
    """What a correction does now."""

    doubted: tuple[str, ...]
    restored: tuple[str, ...]
    written: bool
    """This correction, or the same one given earlier on its recall, has been written to the vendor."""


class HeldText(NamedTuple):
    hold: Hold
    copy_key: str | None
    """None for a hold from the first format."""
    is_stale: bool

    def covers(self, copy_key: str, digest: str) -> bool:
        return are_copies(self.copy_key, copy_key) if self.copy_key else self.hold.digest == digest


def store(session: Session, event: Event, fix: Fix, targets: Sequence[RecallRecord]) -> None:
    """It may be called again for the same event."""
    by_id = {recall.id: recall for recall in targets}
    doubted = [(by_id[key], by_id[key].member(memory_id)) for key, memory_id in fix.doubted if key in by_id]
    session.many(
        f"{insert('fb_doubts', 'source, memory_id, scope, digest, seq, recall_id')} ON CONFLICT DO NOTHING",
        [(recall.source, *member[:3], event.seq, recall.id) for recall, member in doubted if member.digest],
    )
    changed = [] if fix.inferred else _restore(session, event, fix, targets)
    if fix.place:
        sql = insert("fb_corrections", "seq, recall_id, source, scope, copy_key, written, needs_review")
        row = [event.seq, *fix.place, fix.copy_key, 0, int(fix.needs_review)]
        session.run(f"{sql} ON CONFLICT DO NOTHING", row)
        _replace_earlier(session, event, fix, fix.place, by_id)
    facts.refresh(session, [*changed, *places_of(session, [event.seq])])


def _restore(
    session: Session, event: Event, fix: Fix, targets: Sequence[RecallRecord]
) -> list[tuple[str, str]]:
    """Ends the stale holds on the text that a correction states: in its own scope, if it has one."""
    ended: set[Hold] = set()
    for recall in targets:
        scopes = {fix.place.scope} if fix.place else recalls.scopes_of(recall)
        ours = [scope for scope in scopes if recall.gives_say(event.rater, event.trust, scope)]
        stated = [
            each
            for each in holds_in(session, recall.source, ours)
            if each.is_stale and each.hold.seq < event.seq and are_copies(each.copy_key or "", fix.copy_key)
        ]
        pool = copy_keys_and_texts(session, recall) if stated else []
        agents = {"", *(agent_part(key) for key, _ in pool if key)}
        ended.update(each.hold for each in stated if agent_part(each.copy_key or "") in agents)
    for hold in sorted(ended):
        row = (hold.seq, hold.recall_id, hold.memory_id)
        columns = "seq, source, scope, hold_seq, recall_id, memory_id"
        session.run(insert("fb_restorations", columns), (event.seq, hold.source, hold.scope, *row))
        session.run("DELETE FROM fb_holds WHERE seq = ? AND recall_id = ? AND memory_id = ?", row)
        overtake(session, hold.seq, event.seq, hides=False)
    return [(hold.source, hold.scope) for hold in ended]


def _replace_earlier(
    session: Session, event: Event, fix: Fix, place: Place, recall_ids: Collection[str]
) -> None:
    """Lets a correction take the place of the earlier ones of its turn that were about the same thing."""
    earlier = select_in(
        session,
        f"""SELECT seq, copy_key, (SELECT correction FROM fb_events e WHERE e.seq = t.seq)
            FROM fb_corrections t
            WHERE source = ? AND scope = ? AND seq < ? AND {stands("t.seq")} AND recall_id IN (?)""",
        [place.source, place.scope, event.seq],
        recall_ids,
    )
    we_replace, we_doubt = ({each for _, each in ids} for ids in (fix.replaced, fix.doubted))
    for seq, key, text in earlier:
        replaced, doubted = (
            {each for (each,) in session.all(f"SELECT memory_id FROM {table} WHERE seq = ?", [seq]) if each}
            for table in ("fb_votes", "fb_doubts")
        )
        if we_replace and replaced:
            plainly = bool(we_replace & replaced)
        else:
            plainly = relation(text or "", event.correction or "") is Relation.CONFLICTS
        perhaps = doubted and doubted <= we_replace if we_replace else we_doubt & (replaced | doubted)
        if not are_copies(key, fix.copy_key) and (plainly or perhaps):
            overtake(session, seq, event.seq, hides=plainly and not fix.inferred)


def overtake(session: Session, seq: int, later: int, *, hides: bool) -> None:
    """Notes that an event has replaced the correction `seq`. Nothing happens if that outcome is none."""
    session.run(
        f"""INSERT INTO fb_replacements (source, scope, seq, later, hides)
            SELECT source, scope, seq, {int(later)}, {int(hides)} FROM fb_corrections WHERE seq = ?
            ON CONFLICT DO NOTHING""",
        [seq],
    )


def repeated(session: Session, request: OutcomeRequest, recall_ids: Collection[str]) -> int | None:
    """Finds the standing correction of which this is a retry. Its vote need not be live."""
    rows = select_in(
        session,
        f"""SELECT e.seq FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
            WHERE e.verdict = 'correction' AND e.rater = ? AND e.trust = ? AND e.correction = ?
                AND {stands("e.seq")} AND v.recall_id IN (?)""",
        [request.rater, request.trust, request.correction or ""],
        recall_ids,
    )
    return max((seq for (seq,) in rows), default=None)


def is_replaced(session: Session, seq: int) -> bool:
    return bool(
        first(session, f"SELECT 1 FROM fb_replacements r WHERE seq = ? AND {stands('r.later')}", [seq])
    )


def holds_in(session: Session, source: str, scopes: Collection[str]) -> list[HeldText]:
    rows = select_in(
        session,
        f"""SELECT source, scope, digest, seq, recall_id, memory_id,
                (SELECT copy_key FROM fb_rated_texts WHERE {_SAME_TEXT}),
                (SELECT verdict FROM fb_events WHERE seq = h.seq)
            FROM fb_holds h WHERE source = ? AND scope IN (?)""",
        [source],
        scopes,
    )
    return [HeldText(Hold(*row[:6]), row[6], row[7] == "stale") for row in rows]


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
    doubted = session.ask(f"SELECT memory_id FROM fb_doubts WHERE {_OF_OUTCOME}", [outcome_id])
    restored = session.ask(f"SELECT memory_id FROM fb_restorations WHERE {_OF_OUTCOME}", [outcome_id])
    written = session.ask(
        f"""SELECT 1 FROM fb_corrections c JOIN fb_corrections o USING (source, scope, recall_id)
            WHERE o.written = 1 AND {facts.are_copies_in_sql("o", "c")} AND c.{_OF_OUTCOME}""",
        [outcome_id],
    )
    ids = (tuple(sorted({each for (each,) in rows()})) for rows in (doubted, restored))
    return Effects(next(ids), next(ids), bool(written()))


def places_of(session: Session, seqs: Collection[int]) -> list[tuple[str, str]]:
    """Gives each source and scope in which one of these outcomes states or doubts a fact."""
    tables = ("fb_corrections", "fb_doubts")
    asked = [
        ask_in(session, f"SELECT source, scope FROM {table} WHERE seq IN (?)", [], seqs) for table in tables
    ]
    asked.append(ask_in(session, "SELECT source, scope FROM fb_replacements WHERE later IN (?)", [], seqs))
    return [place for rows in asked for place in rows()]


def releasable(session: Session, memory_id: str) -> set[tuple[str, str, str]]:
    """Gives the source, scope and digest of each withheld copy of a memory, and of its own text if marked."""
    found = set(session.all("SELECT source, scope, digest FROM fb_suspects WHERE memory_id = ?", [memory_id]))
    for table in ("fb_memories", "fb_rated_texts"):
        rows = session.all(
            f"""SELECT t.source, t.scope, t.digest, t.copy_key, m.copy_key FROM fb_holds h
                JOIN fb_rated_texts t USING (source, scope, memory_id, digest)
                JOIN {table} m ON m.source = t.source AND m.scope = t.scope AND m.memory_id = ?""",
            [memory_id],
        )
        found.update(row[:3] for row in rows if are_copies(row[3], row[4] or ""))
    rows = session.all(
        f"""SELECT m.source, m.scope, m.digest, m.copy_key, m.text, f.copy_key, f.text
            FROM fb_facts f JOIN fb_memories m ON m.source = f.source AND m.scope = f.scope
            WHERE m.memory_id = ? AND f.kind IN ({Kind.WITHDRAWN}, {Kind.OVERTAKEN})""",
        [memory_id],
    )
    for source, scope, digest, key, text, its_key, its_text in rows:
        if are_copies(key or "", its_key) or rewords(its_text or "", text or ""):
            found.add((source, scope, digest))
    return found


class Claim(NamedTuple):
    """What is known of a fact's writes. Unless it is `busy` or `written`, the caller holds the claim."""

    busy: bool
    written: bool
    """By this correction, or by the same one given earlier on its recall."""
    tried_before: bool
    written_by_another: bool
    """Since the corrected search, which therefore could not have found it."""
    queued_by_another: bool


def claim(session: Session, outcome_id: str, scope: str, searched_at: float) -> Claim:
    """Lets one call at a time, in any process, write a corrected fact. Call inside `Database.write`."""
    rows = session.all(
        f"""SELECT o.recall_id = c.recall_id, o.written, o.queued, o.claimed_at
            FROM (SELECT * FROM fb_corrections WHERE {_OURS}) c
            JOIN fb_corrections o USING (source, scope) WHERE {facts.are_copies_in_sql("o", "c")}""",
        [scope, outcome_id],
    )
    now = time.time()
    attempts = [(ours, at) for ours, written, _, at in rows if not written and at is not None]
    writes = [(ours, queued, at or 0.0) for ours, written, queued, at in rows if written]
    found = Claim(
        busy=any(at > now - _CLAIM_SECONDS for _, at in attempts),
        written=any(ours for ours, _, _ in writes),
        tried_before=any(ours for ours, _ in attempts),
        written_by_another=any(at > searched_at for _, _, at in writes),
        queued_by_another=any(queued and at > now - _QUEUE_SECONDS for _, queued, at in writes),
    )
    if not (found.busy or found.written):
        session.run(f"UPDATE fb_corrections SET claimed_at = ? WHERE {_OURS}", [now, scope, outcome_id])
    return found


def settle(
    session: Session, outcome_id: str, scope: str, *, written: bool, tried: bool = True, queued: bool = False
) -> None:
    """Ends the claim. Its time then says when the fact was written, or that a write failed."""
    at = time.time() if written else _FAILED if tried else None
    session.run(
        f"UPDATE fb_corrections SET written = ?, queued = ?, claimed_at = ? WHERE {_OURS}",
        [int(written), int(queued), at, scope, outcome_id],
    )
    seq = first(session, "SELECT seq FROM fb_events WHERE id = ?", [outcome_id])
    facts.refresh(session, places_of(session, [seq]))
