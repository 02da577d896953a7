"""Works out what a vendor must be sent, so that it ends up with the best live vote of a group.

A slot is one place at a vendor that takes ratings; its entries go out in order. A vote group is the
votes that compete to be sent: the whole slot if the vendor keeps one rating there, else one rater's say on
one recall. An entry is one rating to send, or one to take back.
"""

import json
import time
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..._model.values import Verdict
from ..database import Later, Session, ask_in, insert, placeholders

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


class Destination(NamedTuple):
    """Where the ratings of one recall go."""

    account: str
    route: Mapping[str, Any]


_STORED_AS = {"group": "seat", "maybe_delivered": "doubt"}
_VOTE, _ENTRY = (", ".join(_STORED_AS.get(name, name) for name in row._fields) for row in (GroupVote, Entry))
INSERT_VOTE = insert("fb_ballots", _VOTE)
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


def entries(session: Session, clause: str, values: Sequence[Any]) -> list[Entry]:
    return [Entry(*row) for row in session.all(f"SELECT {_ENTRY} FROM fb_outbox o WHERE {clause}", values)]


def votes(session: Session, clause: str, values: Sequence[Any]) -> list[GroupVote]:
    return [GroupVote(*row) for row in session.all(f"SELECT {_VOTE} FROM fb_ballots WHERE {clause}", values)]


def ask_votes_on(session: Session, recall_ids: Iterable[str], rater: str) -> Later[list[GroupVote]]:
    sql = f"SELECT {_VOTE} FROM fb_ballots WHERE rater = ? AND recall_id IN (?)"
    rows = ask_in(session, sql, [rater], recall_ids)
    return lambda: [GroupVote(*row) for row in rows()]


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
    status, note = ("queued", None) if send else ("skipped", OFF)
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
