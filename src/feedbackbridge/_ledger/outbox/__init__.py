"""Native feedback that waits for delivery: how it is queued, shown, retried and erased."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..._learning.effects import Change
from ..._model.records import Event, RecallRecord, Vote
from ..._model.values import ForwardStatus
from ..backends import locks
from ..database import Later, Rows, Session, delete, placeholders, run_in, select_in
from ..searching import recalls
from . import vote_groups

STATUSES = ("queued", "sent", "failed", "unknown", "unsupported", "skipped")
SHOWN = "CASE o.status WHEN 'sending' THEN 'queued' WHEN 'superseded' THEN 'skipped' ELSE o.status END"
_WORST_FIRST: tuple[ForwardStatus, ...] = ("failed", "unknown", "queued", "unsupported", "sent")


class Options(NamedTuple):
    enabled: bool
    reasons: bool


class Earlier(NamedTuple):
    """What forwarding must know about one rater and some recalls."""

    votes: Later[list[vote_groups.GroupVote]]
    contexts: dict[str, Later[dict[str, Any]]]


def ask_earlier(session: Session, found: Sequence[RecallRecord], rater: str) -> Earlier:
    contexts = {recall.id: recalls.ask_context(session, recall) for recall in found if recall.route}
    return Earlier(vote_groups.ask_votes_on(session, contexts, rater), contexts)


def enqueue(
    session: Session, event: Event, changes: Sequence[Change], earlier: Earlier, options: Options
) -> None:
    """Queues what an event's changes mean for the vendors, in the event's own transaction."""
    routed = [change for change in changes if change.after.recall.route]
    if not routed:
        return
    locks.lock_outbox(session)
    removed = {(vote.seq, vote.recall_id, vote.memory_id) for change in routed for vote in change.removed}
    lost = [each for each in earlier.votes() if (each.seq, each.recall_id, each.memory_id) in removed]
    sql = delete("fb_ballots", "seat, trusted, seq, recall_id, memory_id", not_by="seq, recall_id")
    session.many(sql, [each[:5] for each in lost])
    touched = {each.group for each in lost}
    if event.retracts:
        touched |= {each.group for each in vote_groups.entries(session, "seq = ?", [event.retracts])}

    first_in: dict[str, tuple[RecallRecord, vote_groups.GroupVote, str | None]] = {}
    for recall, cast in _group_votes(routed, earlier, options):
        objection = _objection(recall, cast, options)
        if objection is None:
            session.run(vote_groups.INSERT_VOTE, cast)
            touched.add(cast.group)
        first_in.setdefault(cast.group, (recall, cast, objection))
    entered = vote_groups.align(session, touched, event.seq, send=options.enabled)
    for group, (recall, cast, objection) in first_in.items():
        if (group, cast.seq) not in entered:
            note = objection or "a more trusted rater's vote stands"
            to = vote_groups.Destination(recall.account, recall.route or {})
            vote_groups.add(session, to, cast, event.seq, "skipped", note)


def _group_votes(
    changes: Sequence[Change], earlier: Earlier, options: Options
) -> Iterator[tuple[RecallRecord, vote_groups.GroupVote]]:
    # One outcome on a turn counts once in a slot, however many of the turn's recalls lead there.
    group_in = {cast.slot: cast.group for cast in earlier.votes()}
    for change in changes:
        recall, rater, gone = change.after.recall, change.after.rater, change.after.forgotten
        route, context = recall.route or {}, earlier.contexts[recall.id]()
        needed = [*route["needs"], *filter(None, [route["slot"]])]
        if any(context.get(key) is None for key in needed):
            continue
        pinned = json.dumps({key: context[key] for key in needed})
        votes = [
            v
            for v in change.added
            if v.verdict not in ("missing", "correction") and (v.memory_id or route["rates"] == "recall")
        ]
        for vote in votes:
            about = [vote.memory_id] if vote.memory_id else recall.shown_ids
            scopes = {recall.member(each).scope for each in about} or {recall.scope}
            trust = min(recall.trust_in(rater, vote, scope) for scope in scopes)
            if not trust or vote.memory_id in gone:
                continue
            slot = _slot(recall, vote, context.get(route["slot"]))
            group = slot if route["overwrites"] else group_in.setdefault(slot, _hash(slot, rater, recall.id))
            trusted = trust >= 1
            # Some vendors treat the strongest verdict as a reason to hide a memory.
            verdict = "unhelpful" if vote.verdict in ("wrong", "stale") and not trusted else vote.verdict
            where = (group, int(trusted), vote.seq, recall.id, vote.memory_id, recall.source, slot)
            said = (rater, verdict, vote.value, int(options.reasons), pinned)
            yield recall, vote_groups.GroupVote(*where, *said)


def _slot(recall: RecallRecord, vote: Vote, place: object) -> str:
    route = recall.route or {}
    rated = vote.memory_id if route["rates"] == "memory" else "" if route["slot"] else recall.id
    return _hash(recall.source, recall.account, route["name"], place, rated)


def _hash(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=12).hexdigest()


def _objection(recall: RecallRecord, cast: vote_groups.GroupVote, options: Options) -> str | None:
    if not options.enabled:
        return vote_groups.OFF
    if recall.route and recall.route["moves_ranking"]:
        if recall.arm == "shadow":
            return "shadow mode must not move the vendor's ranking"
        if not cast.trusted:
            # The vendor knows nothing of trust, so there enough such votes would outvote an operator.
            return "only a fully trusted rater may move the vendor's ranking"
    return None


def ask_entries(session: Session, outcome: Event) -> Later[Rows]:
    """Asks for the entries that carry an outcome, or that it or its retraction made, for `statuses`."""
    select = f"SELECT id, source, seat, {SHOWN}, cause FROM fb_outbox o WHERE"
    return session.ask(
        f"""{select} cause = ? UNION {select} seq = ? AND verdict IS NOT NULL
            UNION {select} cause = (SELECT max(seq) FROM fb_events WHERE retracts = ?)""",
        [outcome.seq] * 3,
    )


def statuses(rows: Rows, sources: set[str], retraction: int | None) -> dict[str, ForwardStatus]:
    """Says what became of an outcome, or of its retraction. Leaves out a source with nothing to be sent."""
    routed = {source for _, source, *_ in rows}
    latest = {
        group: (source, status)
        for _, source, group, status, cause in sorted(rows)
        if status != "skipped" and retraction in (None, cause)
    }
    found: dict[str, ForwardStatus] = dict.fromkeys(sorted(sources - routed), "unsupported")
    for status in reversed(_WORST_FIRST):
        found |= {source: status for source, each in latest.values() if each == status}
    return found


def retry(
    session: Session, *, ids: Sequence[int] = (), source: str | None = None, unknown: bool = False
) -> int:
    """Queues failed entries again, and says how many. One of `unknown` status may then be applied twice."""
    wanted = ("failed", "unknown") if unknown else ("failed",)
    clause, values = matching({"id": ids, "source": [source] if source else (), "status": wanted})
    # Sent now, one that a later entry has overtaken would undo it.
    current = [
        each
        for each in vote_groups.entries(session, clause, values)
        if not vote_groups.successors(session, each)
    ]
    for entry in current:
        vote_groups.update(session, entry, status="queued", due=0.0, attempts=0, claim=None)
    return len(current)


def erase_recalls(session: Session, recall_ids: Sequence[str]) -> None:
    """Entries hold no reason text: it is read from the log when they are sent."""
    sql = "SELECT DISTINCT seat FROM fb_outbox WHERE status IN ('queued', 'failed') AND recall_id IN (?)"
    unsent = select_in(session, sql, [], recall_ids)
    for table in ("fb_ballots", "fb_outbox"):
        run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", recall_ids)
    # An erased vote may have cancelled another scope's entry about a shared memory, which is owed again.
    vote_groups.align(session, {group for (group,) in unsent}, cause=0)


def erase_memories(session: Session, source: str, memory_ids: Sequence[str]) -> None:
    for table in ("fb_ballots", "fb_outbox"):
        sql = f"DELETE FROM {table} WHERE memory_id = ? AND source = ?"
        session.many(sql, [(each, source) for each in memory_ids])


def matching(allowed: dict[str, Sequence[Any]]) -> tuple[str, list[Any]]:
    given = {column: values for column, values in allowed.items() if values}
    clause = " AND ".join(f"{column} IN ({placeholders(len(values))})" for column, values in given.items())
    return clause or "1 = 1", [value for values in given.values() for value in values]
