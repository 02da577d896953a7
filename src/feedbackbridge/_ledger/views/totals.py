"""Counts of recalls, turns and verdicts."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from ..._model.records import RecallRecord
from ..._model.validation import quote
from ...errors import InvalidInputError
from .. import recalls
from ..database import Session, batches, first

_RECENT_RECALLS = 2000

# A turn is the unit that the holdout assigns, so it counts once, however many recalls and votes it has.
# The inner query gives a row for each outcome of a turn, and one with no seq for its unrated recalls.
_TURNS = """
    WITH trial AS (
        SELECT source, min(at) AS opened, max(at) AS closed FROM fb_recalls WHERE arm = 'holdout'
        GROUP BY source
    ), said AS (
        SELECT coalesce(r.turn_id, r.id) AS turn, r.arm, l.seq, min(r.at) AS at,
            max(CASE WHEN r.at BETWEEN t.opened AND t.closed THEN 1 ELSE 0 END) AS in_trial,
            max(CASE WHEN l.memory_id = '' OR v.implied = 1 THEN 1 ELSE 0 END) AS whole
        FROM fb_recalls r
        LEFT JOIN trial t ON t.source = r.source
        LEFT JOIN fb_live_votes l ON l.recall_id = r.id
        LEFT JOIN fb_votes v ON v.seq = l.seq AND v.recall_id = l.recall_id AND v.memory_id = l.memory_id
        WHERE {chosen} AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)
        GROUP BY 1, 2, 3
    ), turns AS (
        SELECT s.arm, CAST(min(s.at) AS BIGINT) / 3600 AS hours, max(s.in_trial) AS in_trial, coalesce(
            sum(CASE WHEN s.whole = 1 THEN {weight} END), sum({weight})
        ) AS balance
        FROM said s LEFT JOIN fb_events e ON e.seq = s.seq AND e.trust > 0 GROUP BY s.turn, s.arm
    )
    SELECT hours, arm, in_trial, count(*), count(balance), count(CASE WHEN balance > 1e-9 THEN 1 END)
    FROM turns GROUP BY 1, 2, 3"""
_WEIGHT = "e.trust * CASE WHEN e.verdict = 'missing' THEN -1 ELSE e.value END"
_VOTES = "fb_live_votes l JOIN fb_recalls r ON r.id = l.recall_id"


class Cell(NamedTuple):
    """The turns of one arm that began in one hour."""

    hour: int
    arm: str
    in_trial: int
    turns: int
    rated: int
    successes: int


class Selection(NamedTuple):
    since: float
    source: str | None

    @classmethod
    def of(cls, since: datetime | None, source: str | None) -> "Selection":
        if not isinstance(since, datetime | None):
            raise InvalidInputError(f"since must be a datetime, not {quote(since)}.")
        return cls(since.timestamp() if since else 0.0, source)

    def condition(self, time: str = "r.at", unit: int = 1) -> tuple[str, list[Any]]:
        start = self.since if unit == 1 else int(self.since // unit)
        if self.source is None:
            return f"{time} >= ?", [start]
        return f"{time} >= ? AND r.source = ?", [start, self.source]


def cells(session: Session, selection: Selection) -> list[Cell]:
    chosen, values = selection.condition()
    return [Cell(*row) for row in session.all(_TURNS.format(chosen=chosen, weight=_WEIGHT), values)]


def recall_counts(session: Session, selection: Selection) -> tuple[int, int]:
    """How many recalls are kept, and how many of them are rated."""
    chosen, values = selection.condition()
    kept = first(session, f"SELECT count(*) FROM fb_recalls r WHERE {chosen}", values)
    return kept, first(session, f"SELECT count(DISTINCT l.recall_id) FROM {_VOTES} WHERE {chosen}", values)


def recalls_in_scope(session: Session, scope: str) -> int:
    return int(first(session, "SELECT count(*) FROM fb_recall_scopes WHERE scope = ?", [scope]))


def verdicts(session: Session, selection: Selection) -> dict[str, int]:
    """The outcomes that still stand, the commonest verdict first."""
    chosen, values = selection.condition()
    standing = f"SELECT l.seq FROM {_VOTES} WHERE {chosen}"
    rows = session.all(
        f"SELECT verdict, count(*) FROM fb_events WHERE seq IN ({standing}) GROUP BY 1", values
    )
    return dict(Counter(dict(rows)).most_common())


def pruned(session: Session, selection: Selection) -> list[tuple[str, int, int]]:
    """For each arm, the numbers of recalls and of turns that retention removed."""
    days, values = selection.condition("r.day", recalls.DAY)
    turns = "distinct_turns" if selection.source is None else "turns"
    sql = f"SELECT arm, sum(recalls), sum({turns}) FROM fb_counts r WHERE {days} GROUP BY arm"
    return session.all(sql, values)


def newest_recalls(session: Session, selection: Selection) -> Iterator[RecallRecord]:
    chosen, values = selection.condition()
    sql = f"SELECT id FROM fb_recalls r WHERE {chosen} ORDER BY id DESC LIMIT {_RECENT_RECALLS}"
    for some in batches(recall_id for (recall_id,) in session.all(sql, values)):
        yield from recalls.load_all(session, some)
