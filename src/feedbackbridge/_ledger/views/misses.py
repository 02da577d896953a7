"""The `missing` outcomes that still stand."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import recalls
from ..database import Session
from .paging import PAGE

NEWEST_REPORTS = 5000


class Miss(NamedTuple):
    seq: int
    at: float
    reason: str | None
    correction: str | None
    memory_id: str
    recall_id: str
    scope: str
    query: str | None
    ranking: str
    fingerprint: bytes


def newest(session: Session, scope: str | None, source: str | None) -> Iterator[Miss]:
    filters: dict[str, Any] = {
        " AND r.source = ?": source,
        " AND EXISTS (SELECT 1 FROM fb_recall_scopes s WHERE s.scope = ? AND s.recall_id = r.id)": scope,
    }
    chosen = {condition: value for condition, value in filters.items() if value is not None}
    before, reports = 2**62, 0
    while reports < NEWEST_REPORTS and (
        page := session.all(
            f"SELECT seq FROM fb_events WHERE verdict = 'missing' AND seq < ? ORDER BY seq DESC LIMIT {PAGE}",
            [before],
        )
    ):
        rows = session.all(
            f"""SELECT e.seq, e.at, e.reason, e.correction, v.memory_id, r.id, r.scope, r.query, r.ranking,
                    r.sketch
                FROM fb_events e JOIN fb_votes v ON v.seq = e.seq
                JOIN fb_live_votes l ON l.recall_id = v.recall_id AND l.rater = e.rater
                    AND l.memory_id = v.memory_id AND l.seq = e.seq
                JOIN fb_recalls r ON r.id = v.recall_id
                WHERE e.verdict = 'missing' AND e.seq BETWEEN ? AND ? AND r.scope <> ? {"".join(chosen)}
                ORDER BY e.seq DESC, r.id, v.memory_id""",
            [page[-1][0], page[0][0], recalls.ERASED, *chosen.values()],
        )
        yield from (Miss(*row) for row in rows)
        before, reports = page[-1][0], reports + len({row[0] for row in rows})
