"""Finds a turn with its outcomes, or the turns of a user."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from ..._ledger import recalls
from ..._ledger.correcting import corrections, facts
from ..._ledger.database import Row, Session, first, select_in
from ..._ledger.feedback import outcomes
from ..._ledger.paging import PAGE
from ..._ledger.searching import snapshots
from ..._model.records import Event, RecallRecord
from ..._model.say import Address
from ..._model.validation import check_id, quote
from ..._model.values import Verdict
from ..._turns.turns import Turn
from ...bridge import Bridge, parts_of
from ...errors import InvalidInputError, UnknownTargetError
from .._access import check_limit, moment
from .._narrowing import AFTER_ALL, Scopes, Selection, among, few_recalls, reading, select, takes
from .._votes import answers_to
from .words import check_typed, holds, words_in

RECENT_RECALLS = 2_000
_NEWEST_OUTCOMES = 50
_LOADED_AT_ONCE = 50
_RATED_BY = "SELECT DISTINCT v.recall_id FROM fb_events e JOIN fb_votes v ON v.seq = e.seq WHERE e.id = ?"
_HEADS = """SELECT r.id, r.query, s.answer, s.followup FROM ({chosen} ORDER BY 1 DESC LIMIT ?) c
            JOIN fb_recalls r ON r.id = c.id LEFT JOIN fb_signals s ON s.recall_id = r.id"""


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
    with reading(parts_of(bridge).ledger, by_index=True) as session:
        rated = [recall_id for (recall_id,) in session.all(_RATED_BY, [target])]
        matched = recalls.load_all(session, rated) or recalls.resolve(session, target)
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
    newest: int | None = RECENT_RECALLS,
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
    check_typed(scope=scope, containing=containing, memory_id=memory_id, id_prefix=id_prefix, before=before)
    most, chosen = min(check_limit(limit), RECENT_RECALLS), select(since, until, scope, source)
    with reading(parts_of(bridge).ledger, by_index=True) as session:
        if id_prefix is not None:
            return list(_starting_with(session, id_prefix, most))
        heads = _heads(session, chosen, before, check_limit(newest, "newest"))
        turns: dict[tuple[str, str], list[RecallRecord]] = {}
        for recall in _matching(session, heads, containing, memory_id):
            turn = recall.turn_id or recall.id, recall.user or ""
            if turn not in turns and len(turns) == most:
                break
            turns.setdefault(turn, []).append(recall)
        return [_turn(session, turn_id, matched) for (turn_id, _), matched in turns.items()]


def _starting_with(session: Session, prefix: str, most: int) -> Iterator[FoundTurn]:
    sql = """SELECT DISTINCT t.turn_id, coalesce(r.user_id, '') FROM (
                 SELECT * FROM fb_turns WHERE turn_id >= ? AND turn_id < ? ORDER BY turn_id LIMIT ?
             ) t JOIN fb_recalls r ON r.id = t.recall_id ORDER BY 1, 2"""
    rows = session.all(sql, [prefix, prefix + AFTER_ALL, RECENT_RECALLS])
    named = {turn_id for turn_id, user in rows if user}
    for turn_id, user in [row for row in rows if row[1] or row[0] not in named][:most]:
        with suppress(UnknownTargetError, InvalidInputError):
            if matched := recalls.resolve(session, Address(turn_id, user, exact=True)):
                yield _turn(session, turn_id, matched)


def _heads(session: Session, chosen: Selection, before: str | None, most: int) -> Iterator[list[Row]]:
    """Newest first, a batch at a time. Each is twice the last, up to the size of a page of the log."""
    size = _LOADED_AT_ONCE
    while most > 0:
        yield (heads := _newest_heads(session, chosen, before, min(size, most)))
        if len(heads) < size:
            return
        before, most, size = heads[-1][0], most - size, min(2 * size, PAGE)


def _newest_heads(session: Session, chosen: Selection, before: str | None, most: int) -> list[Row]:
    """Gives the id and the texts of the newest recalls that pass the filters."""
    # Only the scope or the few recalls may lead the query, which otherwise walks back by id.
    source = among("r.source || ''", chosen.source)
    rest = f"r.at + 0 >= ? AND r.at + 0 < ? AND {source.text}"
    values = [before or AFTER_ALL, chosen.since, min(chosen.until, 1e15), *source.values]
    by_id = f"SELECT r.id FROM fb_recalls r WHERE r.id < ? AND {rest}"
    if chosen.scope is not None and not isinstance(chosen.scope, Scopes):
        in_scope = f"""SELECT s.recall_id AS id FROM fb_recall_scopes s CROSS JOIN fb_recalls r
                       WHERE r.id = s.recall_id AND s.recall_id < ? AND {rest} AND s.scope = ?"""
        queries, narrowed = [in_scope, f"{by_id} AND r.user_id = ?"], [chosen.scope]
    else:
        taken, narrowed = takes(chosen.scope)
        if few := few_recalls(session, chosen.scope, chosen.source):
            taken, narrowed = f"{taken} AND r.id IN ({few.text})", narrowed + few.values
        queries = [f"{by_id} AND {taken}"]
    rows = [
        row for sql in queries for row in session.all(_HEADS.format(chosen=sql), [*values, *narrowed, most])
    ]
    return [row for _, row in sorted({row[0]: row for row in rows}.items(), reverse=True)[:most]]


def _matching(
    session: Session, batches: Iterator[list[Row]], containing: str | None, memory_id: str | None
) -> Iterator[RecallRecord]:
    """Newest first, and loaded only as far as they are asked for."""
    words = words_in(containing)
    for heads in batches:
        wanted = [recall_id for recall_id, *texts in heads if holds(words, *texts)]
        for recall in sorted(recalls.load_all(session, wanted), key=lambda each: each.id, reverse=True):
            if recall.scope != recalls.ERASED and (memory_id is None or memory_id in recall.shown_ids):
                yield recall


def _turn(session: Session, target: str, matched: Sequence[RecallRecord]) -> FoundTurn:
    turn_ids = sorted({recall.turn_id for recall in matched if recall.turn_id})
    one_of_each = {(recall.turn_id, recall.user): recall for recall in matched}.values()
    siblings = [recall for each in one_of_each for recall in recalls.of_same_turn(session, each)]
    by_id = dict(sorted({recall.id: recall for recall in [*siblings, *matched]}.items()))
    answers = answers_to(session, by_id.values())
    return FoundTurn(
        id=turn_ids[0] if len(turn_ids) == 1 else next(iter(by_id)) if len(by_id) == 1 else target,
        user=next((recall.user for recall in by_id.values() if recall.user), None),
        recalls=tuple(_recall(session, recall, answers[recall.id].used) for recall in by_id.values()),
        matched=tuple(sorted(recall.id for recall in matched)),
        answer=next((each.text for each in answers.values() if each.text), None),
        followup=next((each.followup for each in answers.values() if each.followup), None),
        reaction=next((each.reaction for each in answers.values() if each.reaction), None),
        outcomes=_outcomes_on(session, list(by_id), including=target),
    )


def _recall(session: Session, recall: RecallRecord, used: Sequence[int] | None) -> FoundRecall:
    stored = zip(recall.pool, corrections.copy_keys_and_texts(session, recall), strict=True)
    pool = [member._replace(copy_key=copy_key or "") for member, (copy_key, _) in stored]
    withheld = snapshots.read(session, recall.source, pool[0].scope, pool)[1].withheld if pool else {}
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
        withheld=tuple(pool[index].id for index in sorted(withheld)),
    )


def _outcomes_on(session: Session, recall_ids: Sequence[str], including: str) -> tuple[FoundOutcome, ...]:
    """Gives the newest outcomes on these recalls, newest first, and the one with the id `including`."""
    seqs = select_in(session, "SELECT DISTINCT seq FROM fb_votes WHERE recall_id IN (?)", [], recall_ids)
    wanted = {seq for (seq,) in sorted(seqs)[-_NEWEST_OUTCOMES:]}
    wanted.add(first(session, "SELECT seq FROM fb_events WHERE id = ?", [including]) or 0)
    return tuple(filter(None, (outcome_at(session, seq) for seq in sorted(wanted, reverse=True))))


def outcome_at(session: Session, seq: int) -> FoundOutcome | None:
    if not seq or (event := outcomes.event_at(session, seq)) is None:
        return None
    if event.retracts:
        # What a retraction withholds is the fact of the correction that it undid.
        return outcome_at(session, event.retracts)
    votes = session.all(
        """SELECT v.recall_id, v.memory_id, l.seq FROM fb_votes v LEFT JOIN fb_live_votes l
           ON l.recall_id = v.recall_id AND l.rater = ? AND l.memory_id = v.memory_id AND l.seq = v.seq
           WHERE v.seq = ? ORDER BY v.recall_id, v.memory_id""",
        [event.rater, seq],
    )
    stands = _correction_stands(session, event) if event.correction else None
    return FoundOutcome(
        id=event.id,
        at=moment(event.at),
        verdict=event.verdict,
        rater=event.rater,
        trust=event.trust,
        reason=event.reason,
        correction=event.correction,
        recall_ids=tuple(dict.fromkeys(recall_id for recall_id, _, _ in votes)),
        memory_ids=tuple(dict.fromkeys(memory_id for _, memory_id, _ in votes if memory_id)),
        standing=any(live for _, _, live in votes) if stands is None else stands,
    )


def _correction_stands(session: Session, event: Event) -> bool | None:
    """A correction outlasts its votes, until it is undone or replaced. None if it is only a vote's note."""
    [(applied, stands, replaced)] = session.all(
        f"""SELECT EXISTS (SELECT 1 FROM fb_corrections WHERE seq = e.seq), {facts.stands("e.seq")},
                EXISTS (SELECT 1 FROM fb_replacements r
                        WHERE r.seq = e.seq AND r.hides = 1 AND {facts.stands("r.later")})
            FROM fb_events e WHERE e.seq = ?""",
        [event.seq],
    )
    return bool(stands and not replaced) if applied or event.verdict == "correction" else None
