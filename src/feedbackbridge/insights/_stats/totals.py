"""Counts of recalls, turns and verdicts."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._ledger.database import Session, batches
from ..._ledger.judging.judged import IN_CHAT
from ..._ledger.searching import recalls
from ..._model.records import RecallRecord
from .. import _narrowing as narrowing

_RECENT_RECALLS = 2000
_RECENT_OUTCOMES = 10_000

# A turn is the unit that the holdout assigns, so it counts once, however many recalls and votes it has.
# Grouping by the bare `source` would make the planner walk the whole index by source.
# The inner query gives a row for each outcome of a turn, and one with no seq for its unrated recalls.
_TURNS = """
    WITH trial AS (
        SELECT source || '' AS source, min(at) AS opened, max(at) AS closed FROM fb_recalls r
        WHERE arm = 'holdout' AND {chosen} GROUP BY 1
    ), said AS (
        SELECT coalesce(r.turn_id, r.id) AS turn, r.user_id, r.arm, l.seq, min(r.at) AS at,
            max(CASE WHEN r.at BETWEEN t.opened AND t.closed THEN 1 ELSE 0 END) AS in_trial,
            max(CASE WHEN l.memory_id = '' OR v.implied = 1 THEN 1 ELSE 0 END) AS whole
        FROM fb_recalls r
        LEFT JOIN trial t ON t.source = r.source
        LEFT JOIN fb_live_votes l ON l.recall_id = r.id
        LEFT JOIN fb_votes v ON v.seq = l.seq AND v.recall_id = l.recall_id AND v.memory_id = l.memory_id
        WHERE {chosen} AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)
        GROUP BY 1, 2, 3, 4
    ), turns AS (
        SELECT s.arm, CAST(min(s.at) AS BIGINT) / 3600 AS hours, max(s.in_trial) AS in_trial, coalesce(
            sum(CASE WHEN s.whole = 1 THEN {weight} END), sum({weight})
        ) AS balance
        FROM said s LEFT JOIN fb_events e ON e.seq = s.seq AND e.trust > 0 AND {is_rating}
        GROUP BY s.turn, s.user_id, s.arm
    )
    SELECT hours, arm, in_trial, count(*), count(balance), count(CASE WHEN balance > 1e-9 THEN 1 END)
    FROM turns GROUP BY 1, 2, 3"""
_WEIGHT = "e.trust * CASE WHEN e.verdict IN ('missing', 'correction') THEN -1 ELSE e.value END"
_IS_RATING = f"e.origin <> '{IN_CHAT}'"
_VOTES = "fb_recalls r CROSS JOIN fb_live_votes l WHERE l.recall_id = r.id"


class Cell(NamedTuple):
    """The turns of one arm that began in one hour."""

    hour: int
    arm: str
    in_trial: int
    turns: int
    rated: int
    successes: int


class Selection(NamedTuple):
    """Which recalls count."""

    since: float = 0.0
    until: float = math.inf
    scope: str | None = None
    source: str | None = None
    small_scope: bool = False

    def condition(self) -> tuple[str, list[Any]]:
        taken = narrowing.takes(self.scope, self.source, small=self.small_scope)
        # The sum keeps the planner off the index by time, where the scope's recalls are the shorter way.
        at = "r.at + 0" if self.small_scope else "r.at"
        if self.until == math.inf:
            return f"{at} >= ? AND {taken.text}", [self.since, *taken.values]
        return f"{at} >= ? AND {at} < ? AND {taken.text}", [self.since, self.until, *taken.values]


def narrowed(session: Session, selection: Selection, newest: int | None) -> Selection:
    """With a later start, if it has more than `newest` recalls to read."""
    selection = selection._replace(small_scope=narrowing.is_small(session, selection.scope))
    if newest is None:
        return selection
    chosen, values = selection.condition()
    sql = f"SELECT at FROM fb_recalls r WHERE {chosen} ORDER BY at DESC LIMIT 2 OFFSET {max(newest, 1) - 1}"
    edge = session.all(sql, values)
    return selection._replace(since=edge[0][0]) if len(edge) > 1 else selection


def cells(session: Session, selection: Selection) -> list[Cell]:
    chosen, values = selection.condition()
    return [
        Cell(*row)
        for row in session.all(_TURNS.format(chosen=chosen, weight=_WEIGHT, is_rating=_IS_RATING), values * 2)
    ]


def recall_counts(session: Session, selection: Selection) -> tuple[int, int, int]:
    """How many recalls are kept, how many of them are rated, and how many have an answer."""
    chosen, values = selection.condition()
    [counts] = session.all(
        f"""SELECT count(*), count((SELECT 1 FROM fb_live_votes l CROSS JOIN fb_events e
                    WHERE l.recall_id = r.id AND e.seq = l.seq AND {_IS_RATING} LIMIT 1)),
                count((SELECT 1 FROM fb_signals g WHERE g.recall_id = r.id AND g.answered_at IS NOT NULL))
            FROM fb_recalls r WHERE {chosen}""",
        values,
    )
    return counts


def verdicts(session: Session, selection: Selection) -> dict[str, int]:
    """The outcomes that still stand, the commonest verdict first."""
    chosen, values = selection.condition()
    standing = f"SELECT l.seq FROM {_VOTES} AND {chosen}"
    rows = session.all(
        f"SELECT verdict, count(*) FROM fb_events e WHERE seq IN ({standing}) AND {_IS_RATING} GROUP BY 1",
        values,
    )
    return dict(Counter(dict(rows)).most_common())


def pruned(session: Session, selection: Selection) -> list[tuple[str, int, int]]:
    """For each arm, the numbers of recalls and of turns that retention removed."""
    if selection.scope is not None:
        return []  # those numbers are not kept by scope
    days = [int(selection.since // recalls.DAY), math.ceil(min(selection.until / recalls.DAY, 2**30))]
    turns, of_source = ("distinct_turns", "") if selection.source is None else ("turns", "AND source = ?")
    return session.all(
        f"""SELECT arm, sum(recalls), sum({turns}) FROM fb_counts WHERE day >= ? AND day < ? {of_source}
            GROUP BY arm""",
        [*days, selection.source] if of_source else days,
    )


def newest_recalls(session: Session, selection: Selection) -> Iterator[RecallRecord]:
    chosen, values = selection.condition()
    sql = f"SELECT id FROM fb_recalls r WHERE {chosen} ORDER BY at DESC, id DESC LIMIT {_RECENT_RECALLS}"
    for some in batches(recall_id for (recall_id,) in session.all(sql, values)):
        yield from recalls.load_all(session, some)


def models(session: Session) -> dict[str, bytes]:
    """The state of each source's model."""
    return dict(session.all("SELECT source, state FROM fb_blends"))


def recent_voices(session: Session, scope: str | None) -> list[tuple[str, str, str]]:
    """The source, scope and rater of the newest outcomes. A model knows these only by their hashes."""
    newest, values = narrowing.newest_outcomes(session, scope, "kind = 'outcome'", _RECENT_OUTCOMES)
    return session.all(
        f"""SELECT DISTINCT r.source, r.scope, e.rater
            FROM fb_events e CROSS JOIN fb_votes v CROSS JOIN fb_recalls r
            WHERE e.seq IN ({newest}) AND v.seq = e.seq AND r.id = v.recall_id""",
        values,
    )
