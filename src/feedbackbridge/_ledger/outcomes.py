"""Appends outcomes, retractions and releases to the log. Call each inside `Database.write`."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._model.records import Event, OutcomeRequest, RecallRecord, new_id
from .._model.validation import quote
from .._model.values import Receipt
from ..errors import InvalidInputError, MemoryNotShownError, UnknownTargetError
from . import learning, outbox, recalls
from .database import Session, first, placeholders

VoteKey = tuple[str, str, bool]  # the recall, the memory or "", and whether the memory was implied


def store(session: Session, report: OutcomeRequest, forwarding: outbox.Options) -> Event:
    """Returns the earlier event, and writes nothing, if this is a retry."""
    targets = recalls.resolve(session, report.target)
    keys = vote_keys(session, report, targets)
    noted_as_a_whole = (report.reason or report.correction) and not report.memory_ids
    if noted_as_a_whole and any(recalls.forgotten_ids(session, each) for each in targets):
        # They may quote the deleted memory, and would have been erased with it had they come sooner.
        report = replace(report, reason=None, correction=None)
    if earlier := _same_outcome(session, report, keys):
        return earlier
    event = append(
        session,
        "outcome",
        rater=report.rater,
        verdict=report.verdict,
        value=report.value,
        trust=report.trust,
        reason=report.reason,
        correction=report.correction,
    )
    session.many("INSERT INTO fb_votes VALUES (?, ?, ?, ?)", [(event.seq, r, m, int(i)) for r, m, i in keys])
    outbox.enqueue(session, event, learning.apply(session, event, targets), forwarding)
    return event


def retract(session: Session, outcome: Event, forwarding: outbox.Options) -> None:
    if not _is_retracted(session, outcome):
        event = append(session, "retraction", rater=outcome.rater, retracts=outcome.seq)
        outbox.enqueue(session, event, learning.apply(session, event), forwarding)


def release(session: Session, memory_id: str, scope: str | None, source: str | None, rater: str) -> None:
    """The id may be the one that was reported, or a later one with the same text."""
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
    session.run(
        f"INSERT INTO fb_events ({learning.EVENT_COLUMNS}) VALUES ({placeholders(len(event))})", event
    )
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


def vote_keys(session: Session, report: OutcomeRequest, targets: Sequence[RecallRecord]) -> list[VoteKey]:
    """Which recalls and memories a report is about, sorted."""
    named = report.memory_ids
    if not named:
        shown = {(each.source, *each.pool[index][:3]) for each in targets for index in each.shown}
        if report.verdict not in ("wrong", "stale") or len(shown) != 1:
            return [(each.id, "", False) for each in targets]
        named = (shown.pop()[1],)
    gone = {each.id: recalls.forgotten_ids(session, each, named) for each in targets}
    return sorted(
        (each.id, memory_id, not report.memory_ids)
        for memory_id in named
        for each in _showing(memory_id, targets, gone, report)
    )


def _showing(
    memory_id: str, targets: Sequence[RecallRecord], gone: dict[str, set[str]], report: OutcomeRequest
) -> Sequence[RecallRecord]:
    if report.verdict == "missing":
        found = [each for each in targets if any(member.id == memory_id for member in each.pool)] or targets
    else:
        found = [each for each in targets if memory_id in each.shown_ids]
    if not found:
        shown = list(dict.fromkeys(shown_id for each in targets for shown_id in each.shown_ids))
        raise MemoryNotShownError(
            f"Memory {quote(memory_id)} was not shown by {quote(report.target)}, which showed "
            f"{quote(shown)}. Name one of those, or report 'missing' for one that should have come back."
        )
    if standing := [each for each in found if memory_id not in gone[each.id]]:
        return standing
    raise UnknownTargetError(f"Memory {quote(memory_id)} has been deleted, so there is nothing to rate.")


def _same_outcome(session: Session, report: OutcomeRequest, keys: Sequence[VoteKey]) -> Event | None:
    recall_id, memory_id, _ = keys[0]
    seq = first(
        session,
        "SELECT seq FROM fb_live_votes WHERE recall_id = ? AND rater = ? AND memory_id = ?",
        [recall_id, report.rater, memory_id],
    )
    if seq is None or (earlier := event_at(session, seq)) is None:
        return None
    said = ("verdict", "value", "trust", "reason", "correction")
    same_words = all(getattr(earlier, name) == getattr(report, name) for name in said)
    same_keys = [vote[:2] for vote in learning.votes_of(session, seq, live=True)] == [k[:2] for k in keys]
    return earlier if same_words and same_keys else None


def _is_retracted(session: Session, outcome: Event) -> bool:
    return first(session, "SELECT 1 FROM fb_events WHERE retracts = ?", [outcome.seq]) is not None
