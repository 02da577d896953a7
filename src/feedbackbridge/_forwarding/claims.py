"""Hands outbox entries to one sender at a time, in order per slot, and records what became of them."""

import json
import time
from collections.abc import Collection, Mapping
from typing import Any, Literal, NamedTuple

from .._ledger import outbox, recalls
from .._ledger.database import Session, first
from .._ledger.feedback import learning
from .._model.records import RecallRecord, new_id
from ..adapter import Delivery

# Spelled as in the partial indexes, or SQLite would not use them.
_PENDING = "status IN ('queued', 'sending')"
_WAITING = f"source = ? AND account = ? AND {_PENDING}"
_HEADS = f"""{_WAITING} AND NOT EXISTS (
    SELECT 1 FROM fb_outbox WHERE slot = o.slot AND id < o.id AND {_PENDING}
)"""


class Account(NamedTuple):
    """One account of one source. Rate limits and outages are shared within it."""

    source: str
    digest: str


class Claim(NamedTuple):
    entry: outbox.Entry
    is_safe_to_repeat: bool
    delivery: Delivery


class Result(NamedTuple):
    """What became of one attempt."""

    status: Literal["sent", "queued", "failed", "unknown"]
    note: str | None = None
    facts: Mapping[str, Any] | None = None
    maybe_delivered: bool = False
    attempted: bool = True
    due: float = 0.0
    our_pause: float = 0.0
    their_pause: float = 0.0
    """When the account may go on: by our own backoff, which a flush cuts short, and by the vendor's wish."""


def accounts(session: Session) -> list[Account]:
    """Those with something pending. This is all that an idle process asks."""
    rows = session.all(f"SELECT DISTINCT source, account FROM fb_outbox WHERE {_PENDING}")
    return [Account(*row) for row in rows]


def newest(session: Session) -> int:
    """The seq of the newest event that made an entry."""
    return first(session, "SELECT max(cause) FROM fb_outbox") or 0


def pending(session: Session, account: Account, up_to: int, most: int = 2**31) -> int:
    """Counts what events up to that seq have queued and is not yet settled."""
    sql = f"SELECT count(*) FROM (SELECT 1 FROM fb_outbox WHERE {_WAITING} AND cause <= ? LIMIT {most}) t"
    return int(first(session, sql, [*account, up_to]))


def pauses(session: Session, account: Account) -> tuple[float, float]:
    """Until when the account rests by our backoff, and by the vendor's wish."""
    rows = session.all("SELECT ours, theirs FROM fb_pauses WHERE source = ? AND account = ?", account)
    return (rows[0][0], rows[0][1]) if rows else (0.0, 0.0)


def is_due(session: Session, account: Account) -> bool:
    head = _head(session, account)
    return head is not None and max(head.due, *pauses(session, account)) <= time.time()


def hurry(session: Session, account: Account) -> None:
    """Cuts our own backoff short. Entries that have failed before stay behind those that have not."""
    sql = f"UPDATE fb_outbox SET due = attempts WHERE {_WAITING} AND status = 'queued' AND due > attempts"
    session.run(sql, account)
    session.run("UPDATE fb_pauses SET ours = 0 WHERE source = ? AND account = ?", account)


def claim(session: Session, account: Account, now: float, lease: float) -> Claim | None:
    if max(pauses(session, account)) > now:
        return None
    while (entry := _head(session, account)) and entry.due <= now:
        recall = recalls.load(session, entry.recall_id)
        if recall is None or recall.route is None:
            session.run("DELETE FROM fb_outbox WHERE id = ?", [entry.id])
        elif entry.status == "sending":
            status: Any = "queued" if recall.route["idempotent"] else "unknown"
            settle(
                session, entry, Result(status, "the sender stopped before an answer", maybe_delivered=True)
            )
        else:
            entry = outbox.update(session, entry, status="sending", due=now + lease, claim=new_id("cl"))
            return _gather(session, entry, recall)
    return None


def renew(session: Session, claimed: Collection[outbox.Entry], until: float) -> None:
    sql = "UPDATE fb_outbox SET due = ? WHERE id = ? AND claim = ? AND status = 'sending'"
    session.many(sql, [(until, entry.id, entry.claim) for entry in claimed])


def settle(session: Session, claimed: outbox.Entry, result: Result) -> None:
    if result.our_pause or result.their_pause:
        theirs = max(result.their_pause, pauses(session, Account(claimed.source, claimed.account))[1])
        session.run(
            """INSERT INTO fb_pauses (source, account, ours, theirs) VALUES (?, ?, ?, ?)
               ON CONFLICT (source, account) DO UPDATE SET ours = excluded.ours, theirs = excluded.theirs""",
            [claimed.source, claimed.account, result.our_pause, theirs],
        )
    # The entry may have been erased, or its claim may have lapsed. Late news of success still counts.
    found = outbox.entries(session, "id = ? AND claim = ?", [claimed.id, claimed.claim])
    if not found or (found[0].status != "sending" and result.status != "sent"):
        return
    entry = outbox.update(
        session,
        found[0],
        status=result.status,
        due=result.due,
        attempts=found[0].attempts + result.attempted,
        maybe_delivered=int(found[0].maybe_delivered or result.maybe_delivered),
        note=result.note if result.attempted else found[0].note,
        result=None if result.facts is None else json.dumps(result.facts, default=str),
    )
    recall = recalls.load(session, entry.recall_id)
    if recall is None or recall.route is None:
        return
    if result.status != "sent":
        _drop_if_overtaken(session, entry, overwrites=recall.route["overwrites"])
    elif recall.route["moves_ranking"] and entry.verdict is not None:
        for vote, rated in _carried(session, entry):
            learning.note_echo(session, rated, vote.rater, vote.seq, vote.memory_id)


def _drop_if_overtaken(session: Session, entry: outbox.Entry, *, overwrites: bool) -> None:
    """A vote that changed while it was on its way could not be cancelled then, but can be now."""
    later = outbox.successors(session, entry)
    if later and outbox.cancel(session, entry, overwrites=overwrites).status in ("skipped", "superseded"):
        for each in later:
            outbox.update(session, each, status="skipped", note=outbox.REPLACED)
        outbox.align(session, [entry.group], later[-1].cause)


def _head(session: Session, account: Account) -> outbox.Entry | None:
    return next(iter(outbox.entries(session, f"{_HEADS} ORDER BY due, id LIMIT 1", account)), None)


def _carried(session: Session, entry: outbox.Entry) -> list[tuple[outbox.GroupVote, RecallRecord]]:
    votes = sorted(outbox.votes(session, "seq = ? AND seat = ?", [entry.seq, entry.group]))
    return [(vote, recall) for vote in votes if (recall := recalls.load(session, vote.recall_id))]


def _gather(session: Session, entry: outbox.Entry, recall: RecallRecord) -> Claim:
    shown: dict[str, None] = {}
    for each in {r.id: r for _, r in _carried(session, entry)}.values() or [recall]:
        gone = recalls.forgotten_ids(session, each)
        shown |= dict.fromkeys(memory_id for memory_id in each.shown_ids if memory_id not in gone)
    reason = first(session, "SELECT reason FROM fb_events WHERE seq = ?", [entry.seq])
    sql = "SELECT result FROM fb_outbox WHERE slot = ? AND result IS NOT NULL ORDER BY id DESC LIMIT 1"
    delivery = Delivery(
        route=entry.route,
        key=entry.uuid,
        verdict=entry.verdict,
        value=entry.value,
        reason=reason if entry.with_reason else None,
        memory_id=entry.memory_id or None,
        shown_ids=list(shown),
        query=recall.query,
        scope=recall.member(entry.memory_id).scope if entry.memory_id else recall.scope,
        context=recalls.context_of(session, recall) | json.loads(entry.pinned),
        earlier=json.loads(first(session, sql, [entry.slot]) or "{}"),
    )
    return Claim(entry, bool(recall.route and recall.route["idempotent"]), delivery)
