"""What people asked and got no answer to, by their ratings and by the answers themselves."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from .._ledger import recalls
from .._ledger.database import Row, Session, first, select_in
from .._ledger.decisions import STANDING
from .._ledger.feedback import outcomes
from .._ledger.paging import PAGE
from .._ledger.recalls import unpack
from .._model.validation import check_id, check_rater, quote
from ..bridge import Bridge, parts_of
from ..errors import UnknownTargetError
from . import _narrowing as narrowing
from ._access import check_limit, moment
from ._questions import Groups, Question, question_of

_LISTED = 5
_CLOSING = "gap:"
"""Starts the digest of a `review` event that closes one asker's question, in one wording."""

_RECALL = "r.at, r.id, r.source, r.scope, r.user_id, r.turn_id, r.query, r.sketch, r.pool"
_VOTED = (
    "SELECT 1 FROM fb_live_votes l JOIN fb_events e ON e.seq = l.seq WHERE l.recall_id = r.id AND e.trust > 0"
)
_USED_IN_TURN = """SELECT 1 FROM fb_turns t CROSS JOIN fb_recalls o CROSS JOIN fb_signals g
    WHERE t.turn_id = r.turn_id AND o.id = t.recall_id AND coalesce(o.user_id = r.user_id, TRUE)
        AND g.recall_id = o.id AND g.used <> '[]'"""
_IN_VAIN = f"""s.unanswered = 1 OR (s.answer_by = 'words' AND s.used = '[]'
    AND coalesce(s.reaction, '') <> 'positive'
    AND NOT EXISTS ({_USED_IN_TURN}) AND NOT EXISTS ({_VOTED} AND e.verdict = 'helpful'))"""
_ANSWERED = f"""s.unanswered = 0 AND s.used <> '[]' AND coalesce(s.reaction, 'positive') = 'positive'
    AND NOT EXISTS ({_VOTED} AND (e.value < 0 OR e.verdict = 'missing'))"""


@dataclass(frozen=True, kw_only=True)
class Gap:
    """One question, in its wordings. Each tuple holds up to five entries, the most frequent first."""

    reports: int
    """How often it was asked in vain since it was last answered: the sum of the next three."""
    missing: int
    """Ratings of `missing`."""
    unanswered: int
    """Other turns, which the judge found unanswered."""
    unused: int
    """Other turns, which no judge read, and whose answer used no memory. It may have needed none."""
    queries: tuple[str, ...]
    """Empty if the ledger stores no text."""
    scope_count: int
    scopes: tuple[str, ...]
    memory_ids: tuple[str, ...]
    """Those that were named as what should have come back."""
    reasons: tuple[str, ...]
    corrections: tuple[str, ...]
    last_at: datetime
    last_recall_id: str


class _Asked(NamedTuple):
    """One search that did not bring what was needed."""

    at: float
    recall_id: str
    source: str
    scope: str
    asker: str
    query: str | None
    question: Question
    reach: frozenset[str]
    """The scopes that it searched."""
    kind: Literal["missing", "unanswered", "unused"]
    turn: tuple[str, str]
    seq: int = 0
    memory_id: str | None = None
    reason: str | None = None
    correction: str | None = None

    @property
    def closing(self) -> tuple[str, str, str]:
        return self.source, self.asker, f"{_CLOSING}{self.question.wording:08x}"


def gaps(
    bridge: Bridge,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    scope: str | None = None,
    source: str | None = None,
    limit: int | None = 20,
    newest: int | None = None,
    only: Callable[[str], bool] | None = None,
) -> list[Gap]:
    """Lists the questions that went unanswered, the most frequent first.

    Queries are one question if their telling words are the same or, with an embedder, their meaning. A gap
    closes once an answer to its question uses a memory that its askers would have found too.

    Args:
        bridge: The bridge whose ledger is read.
        since: Only what was asked from this moment on.
        until: Only what was asked before this moment.
        scope: Only the searches that involved this scope, or that this user made.
        source: Only this source.
        limit: The most gaps to give, or None for all.
        newest: Read only so many ratings and recalls, which bounds the cost. By default, counts are whole.
        only: Says of a recall's id whether it may be included.
    """
    most, chosen = check_limit(limit), narrowing.select(since, until, scope, source)
    with narrowing.reading(parts_of(bridge).ledger, by_index=True) as session:
        reader = _Reader(session, chosen, None if newest is None else check_limit(newest, "newest"))
        found = [each for each in reader.in_vain() if only is None or only(each.recall_id)]
        groups = reader.unanswered(reader.not_closed(found))
    return sorted(map(_gap, groups), key=lambda gap: (-gap.reports, -gap.last_at.timestamp()))[:most]


def close_gap(
    bridge: Bridge,
    recall_id: str,
    *,
    undo: bool = False,
    scope: str | None = None,
    source: str | None = None,
    rater: str | None = None,
) -> None:
    """Takes a gap off the list until its question is asked in vain again.

    Args:
        bridge: The bridge whose ledger has it.
        recall_id: The gap's `last_recall_id`.
        undo: Put a closed gap back instead.
        scope: Close it only for the searches that `gaps` takes with this scope.
        source: Close it only for this source's searches.
        rater: Who decides.
    """
    ledger, name = parts_of(bridge).ledger, check_rater(rater)
    recall_id = check_id("The recall id", recall_id)
    with narrowing.reading(ledger, by_index=True) as session:
        reader = _Reader(session, narrowing.select(None, None, scope, source))
        found = list(reader.in_vain())
        still_open = reader.not_closed(found)
    if not (named := next((each for each in found if each.recall_id == recall_id), None)):
        raise UnknownTargetError(f"No gap has the recall {quote(recall_id)}. It may have been erased.")
    groups = _groups_of(found if undo else [*still_open, named])
    number, meant = groups.find(named.question), found if undo else still_open
    closings = {each.recall_id: each.closing for each in meant if groups.find(each.question) == number}
    with ledger.write() as session:
        # The log must not learn the name of someone who has been erased since.
        sql = "SELECT id FROM fb_recalls WHERE scope <> ? AND id IN (?)"
        present = {closings[each] for (each,) in select_in(session, sql, [recalls.ERASED], closings)}
        for source, asker, digest in sorted(present):
            if not undo:
                outcomes.append(
                    session, "review", rater=name, source=source, scope=asker, digest=digest, memory_id=""
                )
                continue
            sql = f"""SELECT seq FROM fb_events e
                      WHERE source = ? AND scope = ? AND digest = ? AND at >= ? AND {STANDING}"""
            for (seq,) in session.all(sql, [source, asker, digest, named.at]):
                outcomes.append(session, "retraction", rater=name, retracts=seq)


@dataclass
class _Reader:
    session: Session
    chosen: narrowing.Selection
    newest: int | None = None

    def in_vain(self) -> Iterator[_Asked]:
        since, until, scope, source, _ = self.chosen
        yield from (each for each in self._rated_missing() if since <= each.at < until)
        small = narrowing.is_small(self.session, scope)
        taken, since = narrowing.takes(scope, source, small=small), max(since, self._floor(small))
        for *recall, _, unanswered in self._answers(_IN_VAIN, taken, since, until):
            asked = _asked(recall, "unanswered" if unanswered else "unused")
            # A greeting needs no memory.
            if asked.question.words or (unanswered and asked.query):
                yield asked

    def not_closed(self, found: Sequence[_Asked]) -> list[_Asked]:
        sql = f"""SELECT source, scope, digest, at FROM fb_events e
                  WHERE digest >= ? AND digest < ? AND {STANDING} AND scope IN (?) ORDER BY at"""
        digests, askers = [_CLOSING, _CLOSING + narrowing.AFTER_ALL], {each.asker for each in found}
        closed = {tuple(row[:3]): row[3] for row in select_in(self.session, sql, digests, askers)}
        return [each for each in found if each.at > closed.get(each.closing, -math.inf)]

    def unanswered(self, found: Sequence[_Asked]) -> list[list[_Asked]]:
        """Groups the searches, newest first, less those whose question has been answered since."""
        if not found:
            return []
        groups, answered = _groups_of(found), dict[tuple[int | None, str, str], float]()
        find = lru_cache(maxsize=4096)(lambda query, sketch: groups.find(question_of(query, sketch)))
        since = max(min(each.at for each in found), self._floor(False))
        # Whoever asked: an answer from a shared scope closes the gap for all who search that scope.
        later = self._answers(_ANSWERED, narrowing.takes(None, self.chosen.source), since, math.inf)
        for at, _, source, scope, _, _, query, sketch, pool, used, _ in later:
            if (number := find(query, bytes(sketch))) is not None:
                members = unpack(pool, scope)["pool"]
                answered.update({(number, source, members[n].scope): at for n in json.loads(used)})
        grouped, settled = defaultdict(list), set()
        for each in found:
            number = groups.find(each.question)
            if any(answered.get((number, each.source, scope), 0) > each.at for scope in each.reach):
                settled.add((number, each.turn))  # with the turn's searches of other scopes
        for each in sorted(found, key=lambda each: (-each.at, -each.seq)):
            if (number := groups.find(each.question), each.turn) not in settled:
                grouped[number].append(each)
        return list(grouped.values())

    def _rated_missing(self) -> Iterator[_Asked]:
        scope, source, most = self.chosen.scope, self.chosen.source, check_limit(self.newest)
        newest, values = narrowing.newest_outcomes(self.session, scope, "verdict = 'missing'", most, source)
        taken = narrowing.takes(scope, source)
        rows = self.session.all(
            f"""SELECT {_RECALL}, e.seq, v.memory_id, e.reason, e.correction
                FROM fb_events e CROSS JOIN fb_votes v CROSS JOIN fb_live_votes l CROSS JOIN fb_recalls r
                WHERE e.seq IN ({newest}) AND v.seq = e.seq AND r.id = v.recall_id AND r.scope <> ?
                    AND (l.recall_id, l.rater, l.memory_id) = (v.recall_id, e.rater, v.memory_id)
                    AND l.seq = e.seq AND {taken.text}
                ORDER BY e.seq DESC, r.id, v.memory_id""",
            [*values, recalls.ERASED, *taken.values],
        )
        for *recall, seq, memory_id, reason, correction in rows:
            yield _asked(recall, "missing", seq, memory_id, reason, correction)

    def _answers(self, condition: str, taken: narrowing.Sql, since: float, until: float) -> Iterator[Row]:
        """Gives the recalls whose answer meets a condition, oldest first, a page at a time."""
        sql = f"""SELECT {_RECALL}, s.used, s.unanswered FROM fb_recalls r CROSS JOIN fb_signals s
            WHERE s.recall_id = r.id AND r.at >= ? AND (r.at > ? OR r.id > ?) AND r.at < ? AND r.scope <> ?
                AND s.trust > 0 AND {taken.text} AND ({condition})
            ORDER BY r.at, r.id LIMIT {PAGE}"""
        after = ""
        while rows := self.session.all(sql, [since, since, after, until, recalls.ERASED, *taken.values]):
            yield from rows
            since, after = rows[-1][:2]

    def _floor(self, small: bool) -> float:
        """Gives the time of the oldest recall to read. All of a small scope's are read."""
        if self.newest is None or small:
            return 0
        sql = f"SELECT at FROM fb_recalls ORDER BY at DESC LIMIT 1 OFFSET {max(0, self.newest - 1)}"
        return float(first(self.session, sql) or 0)


def _asked(recall: Row, kind: Literal["missing", "unanswered", "unused"], *rating: Any) -> _Asked:
    at, recall_id, source, scope, user, turn_id, query, sketch, pool = recall
    reach = frozenset({scope, *(member.scope for member in unpack(pool, scope)["pool"])})
    question, turn = question_of(query, bytes(sketch)), (user or "", turn_id or recall_id)
    return _Asked(at, recall_id, source, scope, user or scope, query, question, reach, kind, turn, *rating)


def _groups_of(found: Iterable[_Asked]) -> Groups:
    return Groups(question for question, _ in Counter(each.question for each in found).most_common())


def _gap(group: list[_Asked]) -> Gap:
    def by_frequency(name: str) -> tuple[str, ...]:
        said = Counter(
            text for each in group if (text := getattr(each, name)) and not recalls.is_erased(text)
        )
        return tuple(text for text, _ in said.most_common())

    def turns(kind: str) -> set[tuple[str, str]]:
        return {each.turn for each in group if each.kind == kind}

    missing = len({each.seq for each in group if each.kind == "missing"})
    unanswered = len(turns("unanswered") - turns("missing"))
    unused = len(turns("unused") - turns("unanswered") - turns("missing"))
    return Gap(
        reports=missing + unanswered + unused,
        missing=missing,
        unanswered=unanswered,
        unused=unused,
        queries=by_frequency("query")[:_LISTED],
        scope_count=len(by_frequency("scope")),
        scopes=by_frequency("scope")[:_LISTED],
        memory_ids=by_frequency("memory_id")[:_LISTED],
        reasons=by_frequency("reason")[:_LISTED],
        corrections=by_frequency("correction")[:_LISTED],
        last_at=moment(group[0].at),
        last_recall_id=group[0].recall_id,
    )
