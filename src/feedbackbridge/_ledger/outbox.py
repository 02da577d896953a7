"""Queues what a vendor must be sent, so that it ends up with the best live vote of each group.

A slot is one place at a vendor that takes ratings; its entries go out in order. A vote group is the
votes that compete to be sent: the whole slot if the vendor keeps one rating there, else one rater's say on
one recall. An entry is one rating to send, or one to take back.
"""

import hashlib
import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._learning.effects import Change
from .._model.records import Event, RecallRecord, Vote
from .._model.values import ForwardStatus, Verdict
from . import recalls
from .backends import locks
from .database import Later, Rows, Session, ask_in, delete, insert, placeholders, run_in, select_in

_OFF = "forwarding was off"
REPLACED = "changed or retracted before it was sent"
_FINAL = "the vendor cannot change or take back a rating"


class GroupVote(NamedTuple):
    """A live vote that can be forwarded."""

    group: str
    trusted: int
    seq: int
    recall_id: str
    memory_id: str
    source: str
    slot: str
    rater: str
    verdict: Verdict
    value: float
    with_reason: int
    pinned: str
    """The context that named the slot, as JSON. A later annotation must not redirect the rating."""


class Entry(NamedTuple):
    id: int
    at: float
    source: str
    account: str
    route: str
    slot: str
    group: str
    cause: int
    """The event that made this entry."""
    seq: int
    """The outcome that it carries or takes back."""
    recall_id: str
    memory_id: str
    verdict: Verdict | None
    value: float
    with_reason: int
    pinned: str
    uuid: str
    status: str
    """Beyond a receipt's: `sending`, `skipped`, and `superseded` for one skipped after it may have landed."""
    due: float = 0.0
    """When to try next; while sending, when the claim lapses. At first 0, since clocks differ."""
    attempts: int = 0
    maybe_delivered: int = 0
    claim: str | None = None
    note: str | None = None
    result: str | None = None

    @property
    def carries(self) -> int | None:
        return None if self.verdict is None else self.seq


class Destination(NamedTuple):
    """Where the ratings of one recall go."""

    account: str
    route: Mapping[str, Any]


_STORED_AS = {"group": "seat", "maybe_delivered": "doubt"}
_VOTE, _ENTRY = (", ".join(_STORED_AS.get(name, name) for name in row._fields) for row in (GroupVote, Entry))
_INSERT_VOTE = insert("fb_ballots", _VOTE)
_INSERT_ENTRY = f"""INSERT INTO fb_outbox ({_ENTRY})
    VALUES ((SELECT coalesce(max(id), 0) + 1 FROM fb_outbox), {placeholders(len(Entry._fields) - 1)})"""
_DESTINATION = ", ".join(
    f"(SELECT r.{name} FROM fb_recalls r WHERE r.id = recall_id)" for name in Destination._fields
)
_BEST = f"""SELECT {_VOTE}, recall_id, {_DESTINATION} FROM fb_ballots WHERE seat = ?
    ORDER BY trusted DESC, seq DESC, recall_id DESC, memory_id DESC LIMIT 1"""
# The last entry known to have arrived, and the later ones that may have or still will.
_TRAIL = f"""SELECT {_ENTRY}, recall_id, {_DESTINATION} FROM fb_outbox
    WHERE seat = ? AND status IN ('sent', 'queued', 'sending', 'failed', 'unknown', 'superseded')
    AND id >= coalesce((SELECT max(id) FROM fb_outbox WHERE seat = ? AND status = 'sent'), 0)"""
STATUSES = ("queued", "sent", "failed", "unknown", "unsupported", "skipped")
SHOWN = "CASE o.status WHEN 'sending' THEN 'queued' WHEN 'superseded' THEN 'skipped' ELSE o.status END"
_WORST_FIRST: tuple[ForwardStatus, ...] = ("failed", "unknown", "queued", "unsupported", "sent")


class Options(NamedTuple):
    enabled: bool
    reasons: bool


class Earlier(NamedTuple):
    """What forwarding must know about one rater and some recalls."""

    votes: Later[list[GroupVote]]
    contexts: dict[str, Later[dict[str, Any]]]


def ask_earlier(session: Session, found: Sequence[RecallRecord], rater: str) -> Earlier:
    contexts = {recall.id: recalls.ask_context(session, recall) for recall in found if recall.route}
    sql = f"SELECT {_VOTE} FROM fb_ballots WHERE rater = ? AND recall_id IN (?)"
    rows = ask_in(session, sql, [rater], contexts)
    return Earlier(lambda: [GroupVote(*row) for row in rows()], contexts)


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
        touched |= {each.group for each in entries(session, "seq = ?", [event.retracts])}

    first_in: dict[str, tuple[RecallRecord, GroupVote, str | None]] = {}
    for recall, cast in _group_votes(routed, earlier, options):
        objection = _objection(recall, cast, options)
        if objection is None:
            session.run(_INSERT_VOTE, cast)
            touched.add(cast.group)
        first_in.setdefault(cast.group, (recall, cast, objection))
    entered = align(session, touched, event.seq, send=options.enabled)
    for group, (recall, cast, objection) in first_in.items():
        if (group, cast.seq) not in entered:
            note = objection or "a more trusted rater's vote stands"
            to = Destination(recall.account, recall.route or {})
            add(session, to, cast, event.seq, "skipped", note)


def _group_votes(
    changes: Sequence[Change], earlier: Earlier, options: Options
) -> Iterator[tuple[RecallRecord, GroupVote]]:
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
            yield recall, GroupVote(*where, *said)


def _slot(recall: RecallRecord, vote: Vote, place: object) -> str:
    route = recall.route or {}
    rated = vote.memory_id if route["rates"] == "memory" else "" if route["slot"] else recall.id
    return _hash(recall.source, recall.account, route["name"], place, rated)


def _hash(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=12).hexdigest()


def _objection(recall: RecallRecord, cast: GroupVote, options: Options) -> str | None:
    if not options.enabled:
        return _OFF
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


def erase_recalls(session: Session, recall_ids: Sequence[str]) -> None:
    """Entries hold no reason text: it is read from the log when they are sent."""
    sql = "SELECT DISTINCT seat FROM fb_outbox WHERE status IN ('queued', 'failed') AND recall_id IN (?)"
    unsent = select_in(session, sql, [], recall_ids)
    for table in ("fb_ballots", "fb_outbox"):
        run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", recall_ids)
    # An erased vote may have cancelled another scope's entry about a shared memory, which is owed again.
    align(session, {group for (group,) in unsent}, cause=0)


def erase_memories(session: Session, source: str, memory_ids: Sequence[str]) -> None:
    for table in ("fb_ballots", "fb_outbox"):
        sql = f"DELETE FROM {table} WHERE memory_id = ? AND source = ?"
        session.many(sql, [(each, source) for each in memory_ids])


def entries(session: Session, clause: str, values: Sequence[Any]) -> list[Entry]:
    return [Entry(*row) for row in session.all(f"SELECT {_ENTRY} FROM fb_outbox o WHERE {clause}", values)]


def votes(session: Session, clause: str, values: Sequence[Any]) -> list[GroupVote]:
    return [GroupVote(*row) for row in session.all(f"SELECT {_VOTE} FROM fb_ballots WHERE {clause}", values)]


def update(session: Session, entry: Entry, **changes: Any) -> Entry:
    columns = ", ".join(f"{_STORED_AS.get(name, name)} = ?" for name in changes)
    session.run(f"UPDATE fb_outbox SET {columns} WHERE id = ?", [*changes.values(), entry.id])
    return entry._replace(**changes)


def add(
    session: Session, to: Destination, vote: GroupVote | Entry, cause: int, status: str, note: str | None
) -> None:
    """Adds an entry that sends a vote, or that takes an earlier entry back."""
    sends = isinstance(vote, GroupVote)
    entry = Entry(
        id=0,  # the database gives it
        at=time.time(),
        source=vote.source,
        account=to.account,
        route=to.route["name"],
        slot=vote.slot,
        group=vote.group,
        cause=cause,
        seq=vote.seq,
        recall_id=vote.recall_id,
        memory_id=vote.memory_id if to.route["rates"] == "memory" else "",
        verdict=vote.verdict if sends else None,
        value=vote.value if sends else 0.0,
        with_reason=vote.with_reason if sends else 0,
        pinned=vote.pinned,
        uuid=str(uuid.uuid4()),
        status=status,
        note=note,
    )
    session.run(_INSERT_ENTRY, entry[1:])


def align(session: Session, groups: Iterable[str], cause: int, *, send: bool = True) -> set[tuple[str, int]]:
    """Queues the best vote of each group: the newest from a fully trusted rater, else the newest of all.

    Gives the group and the outcome's seq of each entry that it made.
    """
    bests = {group: session.ask(_BEST, [group]) for group in sorted(groups)}
    trails = {group: session.ask(_TRAIL, [group, group]) for group in bests}
    entered = set()
    for group in bests:
        best, trail = bests[group](), sorted(trails[group]())
        vote = GroupVote(*best[0][:-3]) if best else None
        stored = [Entry(*row[:-3]) for row in trail]
        where = {
            recall_id: Destination(account, json.loads(route))
            for *_, recall_id, account, route in best + trail
            if route
        }
        if (subject := vote or next(reversed(stored), None)) and (to := where.get(subject.recall_id)):
            for each, status, note in _owed(session, vote, stored, to.route, send):
                add(session, where.get(each.recall_id, to), each, cause, status, note)
                entered.add((group, each.seq))
    return entered


def _owed(
    session: Session, best: GroupVote | None, trail: Sequence[Entry], route: Mapping[str, Any], send: bool
) -> list[tuple[GroupVote | Entry, str, str | None]]:
    """Cancels what need no longer go, and gives each entry to add, with its status and note."""
    wanted, overwrites = best.seq if best else None, route["overwrites"]
    if trail and trail[-1].carries == wanted and trail[-1].status != "superseded":
        return []
    trail = [cancel(session, entry, overwrites=overwrites) for entry in trail]
    delivered = next((entry for entry in reversed(trail) if entry.status != "skipped"), None)
    at_vendor = delivered.carries if delivered else None
    if (delivered is None or delivered.status == "sent") and at_vendor == wanted:
        return []
    must_clear = best is None if overwrites else at_vendor is not None
    if delivered and must_clear and not route["retractable"]:
        return [(best or delivered, "unsupported", _FINAL)]
    status, note = ("queued", None) if send else ("skipped", _OFF)
    return [(each, status, note) for each in (delivered if must_clear else None, best) if each]


def cancel(session: Session, entry: Entry, *, overwrites: bool) -> Entry:
    """Stops an entry that is waiting. Where ratings add up, one that takes another back is still owed."""
    if entry.status not in ("queued", "failed") or (entry.verdict is None and not overwrites):
        return entry
    if entry.maybe_delivered and not overwrites:
        return update(session, entry, status="unknown")
    return update(session, entry, status="superseded" if entry.maybe_delivered else "skipped", note=REPLACED)


def successors(session: Session, entry: Entry) -> list[Entry]:
    clause = "seat = ? AND id > ? AND status NOT IN ('skipped', 'superseded') ORDER BY id"
    return entries(session, clause, [entry.group, entry.id])
