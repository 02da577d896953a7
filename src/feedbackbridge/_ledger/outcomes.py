"""Appends outcomes, retractions and releases to the log. Call each inside `Database.write`."""

import time
from typing import Any

from .._feedback import effects, voting
from .._model.records import Event, OutcomeRequest, new_id
from .._model.validation import quote
from .._model.values import Receipt
from ..errors import InvalidInputError, UnknownTargetError
from . import learning, outbox, recalls
from .database import Session, first, insert


def store(session: Session, request: OutcomeRequest, forwarding: outbox.Options) -> Event:
    """Stores an outcome. For a retry, it writes nothing and returns the earlier event."""
    found = recalls.resolve(session, request.target)
    targets = [learning.load(session, recall, request.rater, request.memory_ids) for recall in found]
    request, votes = voting.without_unsafe_notes(request, targets), voting.cast(request, targets)
    seq = next((old.seq for each in targets for old in each.live if old[:2] == votes[0][:2]), None)
    earlier = event_at(session, seq) if seq else None
    if earlier and voting.repeats(
        earlier, request, votes, learning.votes_of(session, earlier.seq, live=True)
    ):
        return earlier
    said = ("rater", "verdict", "value", "trust", "reason", "correction")
    event = append(session, "outcome", **{name: getattr(request, name) for name in said})
    votes = [vote._replace(seq=event.seq) for vote in votes]
    rows = [(vote.seq, vote.recall_id, vote.memory_id, int(vote.implied)) for vote in votes]
    session.many(insert("fb_votes", "seq, recall_id, memory_id, implied"), rows)
    changes = [change for each in targets if (change := effects.plan(event, votes, each)).added]
    learning.write(session, event, changes)
    outbox.enqueue(session, event, changes, forwarding)
    return event


def retract(session: Session, outcome: Event, forwarding: outbox.Options) -> None:
    if not _is_retracted(session, outcome):
        event = append(session, "retraction", rater=outcome.rater, retracts=outcome.seq)
        outbox.enqueue(session, event, learning.apply(session, event), forwarding)


def release(session: Session, memory_id: str, scope: str | None, source: str | None, rater: str) -> None:
    """Releases a withheld text, by the id that was reported or a later one with the same text."""
    rows = session.all(
        """SELECT DISTINCT source, scope, digest FROM fb_holds h WHERE memory_id = ? OR EXISTS (
               SELECT 1 FROM fb_memories m
               WHERE m.source = h.source AND m.memory_id = ? AND m.scope = h.scope AND m.digest = h.digest
           )""",
        [memory_id, memory_id],
    )
    withheld = sorted(row for row in rows if source in (None, row[0]) and scope in (None, row[1]))
    if not withheld:
        raise UnknownTargetError(f"No withheld memory has the id {quote(memory_id)}. See the review queue.")
    if len(places := sorted({(row[1], row[0]) for row in withheld})) > 1:
        raise InvalidInputError(
            f"{quote(memory_id)} is withheld in each of these pairs of scope and source: {quote(places)}. "
            "Name the scope or the source to release it in."
        )
    for in_source, in_scope, digest in withheld:
        text = {"source": in_source, "scope": in_scope, "digest": digest, "memory_id": memory_id}
        learning.apply(session, append(session, "release", rater=rater, **text))


def append(session: Session, kind: Any, **fields: Any) -> Event:
    # A counter rather than max(seq): erasure removes rows, and a seq must never come round again.
    seq = int(first(session, "SELECT value FROM fb_meta WHERE name = 'seq'")) + 1
    session.run("UPDATE fb_meta SET value = ? WHERE name = 'seq'", [str(seq)])
    event = Event(seq, new_id("oc"), kind, time.time(), **fields)
    session.run(insert("fb_events", learning.EVENT_COLUMNS), event)
    return event


def event_at(session: Session, seq: int) -> Event | None:
    rows = session.all(f"SELECT {learning.EVENT_COLUMNS} FROM fb_events WHERE seq = ?", [seq])
    return Event(*rows[0]) if rows else None


def find(session: Session, outcome_id: str) -> Event:
    sql = f"SELECT {learning.EVENT_COLUMNS} FROM fb_events WHERE id = ? AND kind = 'outcome'"
    if rows := session.all(sql, [outcome_id]):
        return Event(*rows[0])
    raise UnknownTargetError(
        f"No outcome has the id {quote(outcome_id)}. Pass the id of a receipt; it may also have been erased."
    )


def receipt(session: Session, outcome: Event) -> Receipt:
    votes = learning.votes_of(session, outcome.seq)
    withheld = session.all("SELECT DISTINCT memory_id FROM fb_holds WHERE seq = ?", [outcome.seq])
    return Receipt(
        id=outcome.id,
        verdict=outcome.verdict,
        value=outcome.value,
        recall_ids=tuple(dict.fromkeys(vote.recall_id for vote in votes)),
        memory_ids=tuple(dict.fromkeys(vote.memory_id for vote in votes if vote.memory_id)),
        withheld=tuple(sorted(memory_id for (memory_id,) in withheld)),
        retracted=_is_retracted(session, outcome),
        forwarding=outbox.statuses(session, outcome),
    )


def _is_retracted(session: Session, outcome: Event) -> bool:
    return first(session, "SELECT 1 FROM fb_events WHERE retracts = ?", [outcome.seq]) is not None
