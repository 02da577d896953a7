"""Finds a turn, a user's turns, or a memory."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ..._ledger.database import Session
from ..._ledger.paging import PAGE
from ..._ledger.searching import recalls
from ..._model.records import RecallRecord
from ..._model.say import Address
from ..._model.text import unaccented
from ..._model.validation import MAX_ID, MAX_NOTE, check_id, check_text, quote
from ..._model.values import Verdict
from ..._turns.turns import Turn
from ...bridge import Bridge
from ...errors import InvalidInputError, UnknownTargetError
from .. import _narrowing as narrowing
from .._access import Internals, check_limit, moment
from .._narrowing import Selection, select
from . import memories as lookups
from .marks import FoundMark, mark_on

_LOADED_AT_ONCE = 50
_APOSTROPHES = str.maketrans("", "", "'`\u2018\u201a\u201b")
"""People type these in many ways or not at all, as they do accents."""
_AROUND_WORDS = '"“”„«»‹›「」『』()[].,;:!?¿¡。、'


@dataclass(frozen=True, kw_only=True)
class FoundRecall:
    id: str
    at: datetime
    source: str
    scope: str
    user: str | None
    query: str | None
    owners: Mapping[str, str]
    """The scope of each candidate, by its id."""
    shown: tuple[str, ...]
    used: tuple[str, ...] | None
    """The shown memories that the answer drew on; None while no answer is known."""
    withheld: tuple[str, ...]
    """The candidates that a search would withhold now."""


@dataclass(frozen=True, kw_only=True)
class FoundOutcome:
    id: str
    at: datetime
    verdict: Verdict
    rater: str
    trust: float
    reason: str | None
    correction: str | None
    recall_ids: tuple[str, ...]
    memory_ids: tuple[str, ...]
    standing: bool
    """False once it has been retracted or replaced."""


@dataclass(frozen=True, kw_only=True)
class FoundTurn:
    """A whole turn. A recall that was made outside any turn counts as one, under the recall's id."""

    id: str
    user: str | None
    """Other users may have a turn with the same id. `bridge.turn(id, user=user)` means this one."""
    recalls: tuple[FoundRecall, ...]
    matched: tuple[str, ...]
    """The ids of the recalls that were looked for. The others only share their turn."""
    answer: str | None
    followup: str | None
    reaction: str | None
    outcomes: tuple[FoundOutcome, ...]
    """The newest 50, newest first."""


@dataclass(frozen=True, kw_only=True)
class FoundMemory:
    """One text of one memory."""

    id: str
    source: str
    scope: str
    text: str | None
    times_shown: int
    withheld_by: FoundOutcome | None
    """The newest outcome that withholds it, or None if it is not withheld."""
    mark: FoundMark | None = None


def find_turn(bridge: Bridge, target: str | Turn) -> FoundTurn:
    """Gives a turn with its answer and its outcomes, or raises `UnknownTargetError`.

    Args:
        bridge: The bridge whose ledger is read.
        target: The id of the turn, of one of its recalls, or of an outcome on it. Where users
            share a turn id, pass `bridge.turn(turn_id, user=...)`.
    """
    if isinstance(target, Turn):
        target = Address(target.id, target.user, exact=True)
    target = check_id("The target", target)
    with narrowing.reading(Internals(bridge).ledger, by_index=True) as session:
        matched = lookups.recalls_rated_by(session, target) or recalls.resolve(session, target)
        if not matched:
            raise UnknownTargetError(
                f"The turn {quote(target)} searched nothing, so there is nothing to show."
            )
        return _turn(session, str(target), matched)


def find_turns(
    bridge: Bridge,
    *,
    scope: str | None = None,
    containing: str | None = None,
    memory_id: str | None = None,
    id_prefix: str | None = None,
    source: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    before: str | None = None,
    limit: int = 20,
    newest: int | None = lookups.RECENT_RECALLS,
) -> list[FoundTurn]:
    """Gives the newest turns that match.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only this user's turns, and those that searched or found this scope.
        containing: Only those whose query, answer or follow-up holds all these words. Letter case,
            accents and quotes do not count.
        memory_id: Only those that showed this memory.
        id_prefix: Instead of all other filters, the turns whose id starts with this, by id.
        source: Only this source.
        since: Only the turns from this moment on.
        until: Only the turns before this moment.
        before: For the next page, the least id in `matched` of any turn of the page before.
        limit: The most turns to give.
        newest: In how many recalls to look for the words or the memory, or None for all.
    """
    _check_filters(
        scope=scope, containing=containing, memory_id=memory_id, id_prefix=id_prefix, before=before
    )
    most, chosen = min(check_limit(limit), lookups.RECENT_RECALLS), select(since, until, scope, source)
    with narrowing.reading(Internals(bridge).ledger, by_index=True) as session:
        if id_prefix is not None:
            found = lookups.turns_starting(session, id_prefix, most)
            turns = {(str(each), each.user): _recalls_of(session, each) for each in found}
        else:
            heads = _heads(session, chosen, before, check_limit(newest, "newest"))
            turns = _grouped(_matching(session, heads, containing, memory_id), most)
        return [_turn(session, turn_id, matched) for (turn_id, _), matched in turns.items() if matched]


def find_memories(
    bridge: Bridge,
    *,
    scope: str | None = None,
    containing: str | None = None,
    memory_id: str | None = None,
    limit: int = 20,
) -> list[FoundMemory]:
    """Gives the memories that searches have returned, the most shown first.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only this scope's. Without it or `memory_id`, those of the scopes that were searched last.
            Up to 10,000 memories are looked at.
        containing: Only those that hold all these words, as in `find_turns`.
        memory_id: Only those with this id, the text that was seen last first.
        limit: The most memories to give.
    """
    _check_filters(scope=scope, containing=containing, memory_id=memory_id)
    most, words = min(check_limit(limit), lookups.MEMORIES_READ), _words(containing)
    inside = Internals(bridge)
    with narrowing.reading(inside.ledger, by_index=True) as session:
        if memory_id is None:
            stored = sorted(lookups.memories_in(session, scope), key=lambda each: -each.times_shown)
        else:
            stored = lookups.memories_with_id(session, memory_id, scope, most)
            stored.sort(key=lambda each: -each.last_day)
        holding = [each for each in stored if _holds(words, each.text)]
        return [_memory(inside, session, each) for each in holding[:most]]


def find_scopes(
    bridge: Bridge, *, scope: str | None = None, after: str | None = None, limit: int = 100
) -> list[str]:
    """Gives the names of the users and other scopes that have a recall, in order.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only those that these `Scopes` take.
        after: For the next page, the last name of the page before.
        limit: The most names to give.
    """
    _check_filters(scope=scope, after=after)
    with narrowing.reading(Internals(bridge).ledger, by_index=True) as session:
        return lookups.names(session, scope, after or "", check_limit(limit))


def _check_filters(**filters: str | None) -> None:
    for name, given in filters.items():
        if given is not None:
            check_text(name, given, MAX_NOTE if name == "containing" else MAX_ID)


def _folded(text: str) -> str:
    return unaccented(text.replace("´", "")).translate(_APOSTROPHES)


def _words(text: str | None) -> list[str]:
    return [word.strip(_AROUND_WORDS) or word for word in _folded(text or "").split()]


def _holds(words: Sequence[str], *texts: str | None) -> bool:
    together = _folded(" ".join(filter(None, texts))) if words else ""
    return all(word in together for word in words)


def _heads(
    session: Session, chosen: Selection, before: str | None, most: int
) -> Iterator[list[lookups.Head]]:
    """Newest first, a batch at a time. Each is twice the last, up to the size of a page of the log."""
    size = _LOADED_AT_ONCE
    while most > 0:
        yield (heads := lookups.newest_heads(session, chosen, before, min(size, most)))
        if len(heads) < size:
            return
        before, most, size = heads[-1].id, most - size, min(2 * size, PAGE)


def _matching(
    session: Session, batches: Iterator[list[lookups.Head]], containing: str | None, memory_id: str | None
) -> Iterator[RecallRecord]:
    """Newest first, and loaded only as far as they are asked for."""
    words = _words(containing)
    for heads in batches:
        wanted = [head.id for head in heads if _holds(words, head.query, head.answer, head.followup)]
        for recall in sorted(recalls.load_all(session, wanted), key=lambda each: each.id, reverse=True):
            if recall.scope != recalls.ERASED and (memory_id is None or memory_id in recall.shown_ids):
                yield recall


def _recalls_of(session: Session, turn: str) -> list[RecallRecord]:
    try:
        return recalls.resolve(session, turn)
    except (UnknownTargetError, InvalidInputError):
        return []


def _grouped(found: Iterator[RecallRecord], most: int) -> dict[tuple[str, str], list[RecallRecord]]:
    """Groups recalls by their turn's id and user."""
    turns: dict[tuple[str, str], list[RecallRecord]] = {}
    for recall in found:
        turn = recall.turn_id or recall.id, recall.user or ""
        if turn not in turns and len(turns) == most:
            break
        turns.setdefault(turn, []).append(recall)
    return turns


def _turn(session: Session, target: str, matched: Sequence[RecallRecord]) -> FoundTurn:
    turn_ids = sorted({recall.turn_id for recall in matched if recall.turn_id})
    one_of_each = {(recall.turn_id, recall.user): recall for recall in matched}.values()
    siblings = [recall for each in one_of_each for recall in recalls.of_same_turn(session, each)]
    by_id = dict(sorted({recall.id: recall for recall in [*siblings, *matched]}.items()))
    signals = lookups.signals(session, list(by_id))
    used = {recall_id: json.loads(indices) for recall_id, indices, *_ in signals if indices is not None}
    answer, followup, reaction = (next((row[n] for row in signals if row[n]), None) for n in (2, 3, 4))
    return FoundTurn(
        id=turn_ids[0] if len(turn_ids) == 1 else next(iter(by_id)) if len(by_id) == 1 else target,
        user=next((recall.user for recall in by_id.values() if recall.user), None),
        recalls=tuple(_recall(session, recall, used.get(recall.id)) for recall in by_id.values()),
        matched=tuple(sorted(recall.id for recall in matched)),
        answer=answer,
        followup=followup,
        reaction=reaction,
        outcomes=tuple(map(_outcome, lookups.reports_on(session, list(by_id), including=target))),
    )


def _recall(session: Session, recall: RecallRecord, used: Sequence[int] | None) -> FoundRecall:
    pool = lookups.pool_with_copy_keys(session, recall)
    return FoundRecall(
        id=recall.id,
        at=moment(recall.at),
        source=recall.source,
        scope=recall.scope,
        user=recall.user,
        query=recall.query,
        owners={member.id: member.scope for member in pool if member.scope != recalls.ERASED},
        shown=tuple(recall.shown_ids),
        used=None if used is None else tuple(pool[index].id for index in used),
        withheld=tuple(
            pool[index].id for index in sorted(lookups.withheld_now(session, recall.source, pool))
        ),
    )


def _outcome(report: lookups.Report) -> FoundOutcome:
    event = report.event
    return FoundOutcome(
        id=event.id,
        at=moment(event.at),
        verdict=event.verdict,
        rater=event.rater,
        trust=event.trust,
        reason=event.reason,
        correction=event.correction,
        recall_ids=report.recall_ids,
        memory_ids=report.memory_ids,
        standing=report.standing,
    )


def _memory(inside: Internals, session: Session, stored: lookups.StoredMemory) -> FoundMemory:
    report = lookups.report_at(
        session, lookups.withheld_now(session, stored.source, [stored.member]).get(0, 0)
    )
    if report and report.event.retracts:
        # It is the fact of a correction that was undone.
        report = lookups.report_at(session, report.event.retracts)
    return FoundMemory(
        id=stored.id,
        source=stored.source,
        scope=stored.scope,
        text=stored.text,
        times_shown=stored.times_shown,
        withheld_by=_outcome(report) if report else None,
        mark=mark_on(inside, session, stored),
    )
