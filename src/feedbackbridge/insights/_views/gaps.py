"""What people looked for and did not get: similar queries that were reported `missing`."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from ... import _ranking as ranking
from ..._ledger import recalls
from ..._ledger.views import misses
from ...bridge import Bridge
from .._access import Internals, check_limit, moment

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


@dataclass
class _Group:
    newest: misses.Miss
    outcomes: set[int] = field(default_factory=set)
    said: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, miss: misses.Miss) -> None:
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
    """Groups the newest 5,000 `missing` outcomes by query, the most reported first.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only the searches that involved this scope.
        source: Only this source.
        limit: The most groups to give, or None for all.
    """
    most = check_limit(limit)
    groups: list[_Group] = []
    # Fingerprints can be compared only within one version of the ranking.
    leaders: dict[str, tuple[list[bytes], list[_Group]]] = {}
    placed: dict[tuple[str, bytes], _Group] = {}
    with Internals(bridge).ledger.read(consistent=True) as session:
        for miss in misses.newest(session, scope, source):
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
