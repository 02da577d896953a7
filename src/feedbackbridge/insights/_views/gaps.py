"""What people looked for and did not get: similar queries that were reported `missing`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from ... import _ranking as ranking
from ..._ledger import recalls
from ..._ledger.database import Session
from ...bridge import Bridge
from .._access import PAGE, check_limit, ledger_of, moment

NEWEST_REPORTS = 5000
_LISTED = 5


@dataclass(frozen=True, kw_only=True)
class Gap:
    """A group of similar queries. Each tuple holds up to five entries, the most frequent first."""

    reports: int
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


class _Miss(NamedTuple):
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


@dataclass
class _Group:
    newest: _Miss
    outcomes: set[int] = field(default_factory=set)
    said: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, miss: _Miss) -> None:
        self.outcomes.add(miss.seq)
        for name in ("query", "scope", "memory_id", "reason", "correction"):
            if (text := getattr(miss, name)) and not recalls.is_erased(text):
                self.said.setdefault(name, Counter())[text] += 1

    def commonest(self, name: str) -> tuple[str, ...]:
        return tuple(text for text, _ in self.said.get(name, Counter()).most_common(_LISTED))

    def gap(self) -> Gap:
        return Gap(
            reports=len(self.outcomes),
            queries=self.commonest("query"),
            scope_count=len(self.said.get("scope", ())),
            scopes=self.commonest("scope"),
            memory_ids=self.commonest("memory_id"),
            reasons=self.commonest("reason"),
            corrections=self.commonest("correction"),
            last_at=moment(self.newest.at),
            last_recall_id=self.newest.recall_id,
        )


def gaps(
    bridge: Bridge, *, scope: str | None = None, source: str | None = None, limit: int | None = 20
) -> list[Gap]:
    """Groups the newest 5,000 `missing` outcomes by query, the most reported first."""
    most = check_limit(limit)
    groups: list[_Group] = []
    # Sketches can be compared only within one version of the ranking.
    leaders: dict[str, tuple[list[bytes], list[_Group]]] = {}
    placed: dict[tuple[str, bytes], _Group] = {}
    with ledger_of(bridge).read(consistent=True) as session:
        for miss in _misses(session, scope, source):
            if (group := placed.get((miss.ranking, miss.fingerprint))) is None:
                fingerprints, led = leaders.setdefault(miss.ranking, ([], []))
                if (
                    fingerprints
                    and (alike := ranking.strict_similarity(miss.fingerprint, fingerprints)).max()
                    >= ranking.ALIKE
                ):
                    group = led[int(alike.argmax())]
                else:
                    group = _Group(miss)
                    groups.append(group)
                    fingerprints.append(miss.fingerprint)
                    led.append(group)
                placed[miss.ranking, miss.fingerprint] = group
            group.add(miss)
    groups.sort(key=lambda group: -len(group.outcomes))
    return [group.gap() for group in groups[:most]]


def _misses(session: Session, scope: str | None, source: str | None) -> Iterator[_Miss]:
    """Newest first."""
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
        yield from (_Miss(*row) for row in rows)
        before, reports = page[-1][0], reports + len({row[0] for row in rows})
