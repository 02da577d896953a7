"""Works out what a vendor must be sent, so that it ends up with the best live vote of a group.

A slot is one place at a vendor that takes ratings; its entries go out in order. A vote group is the
votes that compete to be sent: the whole slot if the vendor keeps one rating there, else one rater's say on
one recall. An entry is one rating to send, or one to take back.
"""

import time
import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._model.records import RecallRecord
from ..._model.values import Verdict
from .. import recalls
from ..database import Session, first, insert

OFF = "forwarding was off"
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


_STORED_AS = {"group": "seat", "maybe_delivered": "doubt"}
_VOTE, _ENTRY = (", ".join(_STORED_AS.get(name, name) for name in row._fields) for row in (GroupVote, Entry))
INSERT_VOTE = insert("fb_ballots", _VOTE)


def entries(session: Session, clause: str, values: Sequence[Any]) -> list[Entry]:
    return [Entry(*row) for row in session.all(f"SELECT {_ENTRY} FROM fb_outbox o WHERE {clause}", values)]


def votes(session: Session, clause: str, values: Sequence[Any]) -> list[GroupVote]:
    return [GroupVote(*row) for row in session.all(f"SELECT {_VOTE} FROM fb_ballots WHERE {clause}", values)]


def update(session: Session, entry: Entry, **changes: Any) -> Entry:
    columns = ", ".join(f"{_STORED_AS.get(name, name)} = ?" for name in changes)
    session.run(f"UPDATE fb_outbox SET {columns} WHERE id = ?", [*changes.values(), entry.id])
    return entry._replace(**changes)


def add(
    session: Session, recall: RecallRecord, vote: GroupVote | Entry, cause: int, status: str, note: str | None
) -> None:
    """Adds an entry that sends a vote, or that takes an earlier entry back."""
    assert recall.route is not None
    sends = isinstance(vote, GroupVote)
    entry = Entry(
        id=(first(session, "SELECT max(id) FROM fb_outbox") or 0) + 1,
        at=time.time(),
        source=recall.source,
        account=recall.account,
        route=recall.route["name"],
        slot=vote.slot,
        group=vote.group,
        cause=cause,
        seq=vote.seq,
        recall_id=recall.id,
        memory_id=vote.memory_id if recall.route["rates"] == "memory" else "",
        verdict=vote.verdict if sends else None,
        value=vote.value if sends else 0.0,
        with_reason=vote.with_reason if sends else 0,
        pinned=vote.pinned,
        uuid=str(uuid.uuid4()),
        status=status,
        note=note,
    )
    session.run(insert("fb_outbox", _ENTRY), entry)


def align(session: Session, group: str, cause: int, *, send: bool = True) -> None:
    """Queues the best vote of a group: the newest from a fully trusted rater, else the newest of all."""
    order = "trusted DESC, seq DESC, recall_id DESC, memory_id DESC"
    best = next(iter(votes(session, f"seat = ? ORDER BY {order} LIMIT 1", [group])), None)
    wanted, trail = best.seq if best else None, _trail(session, group)
    if trail and trail[-1].carries == wanted and trail[-1].status != "superseded":
        return
    subject = best or (trail[-1] if trail else None)
    recall = recalls.load(session, subject.recall_id) if subject else None
    if recall is None or recall.route is None:
        return
    overwrites, retractable = recall.route["overwrites"], recall.route["retractable"]
    trail = [cancel(session, entry, overwrites=overwrites) for entry in trail]
    delivered = next((entry for entry in reversed(trail) if entry.status != "skipped"), None)
    if (delivered is None or delivered.status == "sent") and (
        delivered.carries if delivered else None
    ) == wanted:
        return

    status, note = ("queued", None) if send else ("skipped", OFF)
    must_clear = best is None if overwrites else delivered is not None and delivered.verdict is not None
    if delivered is not None and must_clear:
        if not retractable:
            add(session, recall, best or delivered, cause, "unsupported", _FINAL)
            return
        add(session, recalls.load(session, delivered.recall_id) or recall, delivered, cause, status, note)
    if best is not None:
        add(session, recall, best, cause, status, note)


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


def _trail(session: Session, group: str) -> list[Entry]:
    """The last entry known to have arrived, and the later ones that may have or still will."""
    sent = entries(session, "seat = ? AND status = 'sent' ORDER BY id DESC LIMIT 1", [group])
    clause = "seat = ? AND status IN ('queued', 'sending', 'failed', 'unknown', 'superseded') AND id > ?"
    return sent + sorted(entries(session, clause, [group, sent[0].id if sent else 0]))
