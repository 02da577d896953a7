"""Appends outcomes, retractions and releases to the log. Call each inside `Database.write`."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from ..._learning import effects, voting
from ..._model.records import Event, OutcomeRequest, new_id, turn_key
from ..._model.say import Address
from ..._model.validation import quote
from ..._model.values import Receipt
from ...errors import InvalidInputError, UnknownTargetError
from .. import outbox, recalls
from ..backends import locks
from ..correcting import corrections, facts
from ..database import Later, Session, ask_in, first, insert
from ..judging import judged
from . import evidence, learning, replay
from .training import Trainer


class Stored(NamedTuple):
    event: Event
    """For a retry, the earlier event."""
    is_new: bool
    trained: bool = True
    """False if training was left in the queue."""


def store(session: Session, request: OutcomeRequest, forwarding: outbox.Options) -> Stored:
    """Stores an outcome. A retry writes nothing."""
    # Load: the recalls and the rater's votes on them, and then all that depends on those.
    asked = recalls.ask_target(session, request.target)
    sql = f"""{learning.VOTES} WHERE v.recall_id IN ({recalls.TARGET}) AND {learning.IS_LIVE}
              AND e.rater IN (?, ({recalls.LIKELY_USER}))"""
    address = Address.of(request.target)
    live = learning.says_in(
        session.all(sql, [address, address, request.rater, address, address, address.user])
    )
    target = asked()
    request = request.by_default_of(target.user)
    if not target.recalls:
        return _store_without_votes(session, request, target.user)
    found = target.recalls
    earlier = {recall.id: live.get((recall.id, request.rater), []) for recall in found}
    named = {key: [*request.memory_ids, *(vote.memory_id for vote in old)] for key, old in earlier.items()}
    keys = {key for each in found for key in evidence.keys_of(each, [*each.shown_ids, *named[each.id]])}
    locks.lock_memories(session, keys)
    seq = locks.ask_seq(session)
    unrated = learning.ask_unrated(session, found, named)
    standing = _ask_standing(session, {vote.seq for old in earlier.values() for vote in old})
    windows = evidence.Windows(session, keys, replacing=sum(map(bool, earlier.values())))
    forwarded = outbox.ask_earlier(session, found, request.rater)
    trainer = Trainer(session, {recall.source for recall in found})

    # Plan.
    targets = [each._replace(rater=request.rater, live=earlier[key]) for key, each in unrated().items()]
    request = voting.without_unsafe_notes(request, targets)
    votes = voting.cast(request, targets, incomplete=target.incomplete)
    if request.fix and request.fix.replaced:
        # Another scope may use the same id for another memory.
        meant = {memory_id for _, memory_id in request.fix.replaced}
        votes = [vote for vote in votes if vote.memory_id not in meant or vote[:2] in request.fix.replaced]
    retried = voting.repeated(request, votes, targets, standing())
    if request.verdict == "correction":
        same = corrections.repeated(session, request, list(earlier))
        retried = event_at(session, same) if same else None
    if retried and not (request.fix and corrections.is_replaced(session, retried.seq)):
        if request.fix:
            corrections.store(session, retried, request.fix, found)
        return Stored(retried, is_new=False)
    drawn = seq()
    votes = [vote._replace(seq=drawn) for vote in votes]
    changes = [change for each in targets if (change := effects.voted(each, votes)).added]

    # Write.
    event = _append(session, drawn, "outcome", **_said(request))
    rows = [(vote.seq, vote.recall_id, vote.memory_id, int(vote.implied)) for vote in votes]
    session.many(insert("fb_votes", "seq, recall_id, memory_id, implied"), rows)
    facts.keep_copy_keys(session, found, votes)
    learning.write(session, changes, windows)
    if request.fix:
        corrections.store(session, event, request.fix, found)
    outbox.enqueue(session, event, changes, forwarded, forwarding)
    sources = {change.after.recall.source for change in changes}
    return Stored(event, True, trainer.train(effects.lesson_of(event.seq, changes), sources))


def _store_without_votes(session: Session, request: OutcomeRequest, user: str | None) -> Stored:
    """Stores an outcome on a turn that searched nothing. It blames nothing, and can name nothing."""
    voting.cast(request, [], incomplete=False)
    turn = turn_key(request.target, user)
    locks.lock_memories(session, [("", turn, request.rater)])
    seq = locks.ask_seq(session)
    rows = session.all(
        f"""SELECT {learning.EVENT_COLUMNS}, (SELECT count(*) FROM fb_events r WHERE r.retracts = e.seq)
            FROM fb_events e WHERE turn_id = ? AND rater = ? ORDER BY seq DESC LIMIT 1""",
        [turn, request.rater],
    )
    standing = {Event(*row): 0 for *row, retractions in rows if not retractions}
    if retried := voting.repeated(request, [], [], standing):
        return Stored(retried, is_new=False)
    event = _append(session, seq(), "outcome", turn_id=turn, scope=user, **_said(request))
    return Stored(event, is_new=True)


def _said(request: OutcomeRequest) -> dict[str, Any]:
    names = ("rater", "verdict", "value", "trust", "reason", "correction", "origin")
    return {name: getattr(request, name) for name in names}


def _ask_standing(session: Session, seqs: Collection[int]) -> Later[dict[Event, int]]:
    """Asks for some outcomes, each with its number of live votes."""
    count = f"SELECT count(*) FROM fb_votes v WHERE v.seq = e.seq AND {learning.IS_LIVE}"
    sql = f"SELECT {learning.EVENT_COLUMNS}, ({count}) FROM fb_events e WHERE seq IN (?)"
    rows = ask_in(session, sql, [], seqs)
    return lambda: {Event(*row): votes for *row, votes in rows()}


def retract(session: Session, outcome: Event, forwarding: outbox.Options) -> None:
    if first(session, "SELECT 1 FROM fb_events WHERE retracts = ?", [outcome.seq]):
        return
    event = append(session, "retraction", rater=outcome.rater, retracts=outcome.seq, scope=outcome.scope)
    rated = session.all("SELECT DISTINCT recall_id FROM fb_votes WHERE seq = ?", [outcome.seq])
    # From the log, since a hold that this outcome took over goes back to the earlier verdict.
    changes = replay.rederive_for(session, [recall_id for (recall_id,) in rated], outcome.rater)
    if restored := corrections.restored_recalls(session, outcome.seq):
        replay.rederive(session, restored)
    facts.refresh(session, corrections.places_of(session, [outcome.seq]))
    forwarded = outbox.ask_earlier(session, [change.after.recall for change in changes], outcome.rater)
    outbox.enqueue(session, event, changes, forwarded, forwarding)


def release(session: Session, memory_id: str, scope: str | None, source: str | None, rater: str) -> None:
    """Releases a withheld text, by the id that was reported or a later one with the same text."""
    rows = session.all(
        """SELECT DISTINCT source, scope, digest FROM fb_holds h WHERE memory_id = ? OR EXISTS (
               SELECT 1 FROM fb_memories m
               WHERE m.source = h.source AND m.memory_id = ? AND m.scope = h.scope AND m.digest = h.digest
           )""",
        [memory_id, memory_id],
    )
    rows += corrections.releasable(session, memory_id) - {*rows}
    rows += judged.releasable(session, memory_id) - {*rows}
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
        judged.vouch(session, (in_source, in_scope), digest)
        learning.apply(session, append(session, "release", rater=rater, **text))


def append(session: Session, kind: Any, **fields: Any) -> Event:
    return _append(session, locks.ask_seq(session)(), kind, **fields)


def _append(session: Session, seq: int, kind: Any, **fields: Any) -> Event:
    locks.take_seq(session)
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
    return ask_receipt(session, outcome)()


def ask_receipt(session: Session, outcome: Event) -> Later[Receipt]:
    source = "SELECT source FROM fb_recalls WHERE id = recall_id"
    rows = session.ask(f"SELECT recall_id, memory_id, ({source}) FROM fb_votes WHERE seq = ?", [outcome.seq])
    withheld = session.ask("SELECT DISTINCT memory_id FROM fb_holds WHERE seq = ?", [outcome.seq])
    retractions = session.ask("SELECT seq FROM fb_events WHERE retracts = ?", [outcome.seq])
    entries = outbox.ask_entries(session, outcome)

    def gather() -> Receipt:
        votes = sorted(rows())
        retraction = next((seq for (seq,) in retractions()), None)
        return Receipt(
            id=outcome.id,
            verdict=outcome.verdict,
            value=outcome.value,
            recall_ids=tuple(dict.fromkeys(recall_id for recall_id, _, _ in votes)),
            memory_ids=tuple(dict.fromkeys(memory_id for _, memory_id, _ in votes if memory_id)),
            withheld=tuple(sorted(memory_id for (memory_id,) in withheld())),
            retracted=retraction is not None,
            forwarding=outbox.statuses(entries(), {source for _, _, source in votes}, retraction),
        )

    return gather
