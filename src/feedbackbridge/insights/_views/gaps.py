"""What people looked for and did not get: similar queries that were reported `missing`."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from ... import _ranking as ranking
from ..._ledger import recalls
from ..._ledger.views import narrowing, votes
from ...bridge import Bridge
from .._access import Internals, check_filters, check_limit, moment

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


def gaps(
    bridge: Bridge,
    *,
    scope: str | None = None,
    source: str | None = None,
    limit: int | None = 20,
    newest: int = 5000,
    only: Callable[[str], bool] | None = None,
) -> list[Gap]:
    """Groups the newest `missing` outcomes by query, the most reported first.

    Queries are grouped by the similarity that ranking uses, across scopes unless you give one.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only the searches that involved this scope.
        source: Only this source.
        limit: The most groups to give, or None for all.
        newest: How many outcomes to read at most. This bounds the cost.
        only: Says of a recall's id whether its reports may be included, such as for one tenant.
    """
    most = check_limit(limit)
    with narrowing.reading(Internals(bridge).ledger, by_index=True) as session:
        misses = votes.misses(session, *check_filters(scope, source), check_limit(newest, "newest"))
    groups = _grouped([miss for miss in misses if only is None or only(miss.recall_id)])
    return sorted(map(_gap, groups), key=lambda gap: -gap.reports)[:most]


def _grouped(misses: list[votes.Miss]) -> list[list[votes.Miss]]:
    """Each joins the group whose first query is most like its own, or starts one."""
    groups: dict[tuple[str, bytes], list[votes.Miss]] = defaultdict(list)
    leaders: dict[str, list[bytes]] = defaultdict(list)  # comparable only within one version of the ranking
    leader_of: dict[tuple[str, bytes], bytes] = {}
    for miss in misses:
        if (key := (miss.ranking, miss.fingerprint)) not in leader_of:
            known = leaders[miss.ranking]
            if known and (alike := ranking.strict_similarity(miss.fingerprint, known)).max() >= ranking.ALIKE:
                leader_of[key] = known[int(alike.argmax())]
            else:
                known.append(leader_of.setdefault(key, miss.fingerprint))
        groups[miss.ranking, leader_of[key]].append(miss)
    return list(groups.values())


def _gap(group: list[votes.Miss]) -> Gap:
    def by_frequency(name: str) -> tuple[str, ...]:
        said = Counter(
            text for miss in group if (text := getattr(miss, name)) and not recalls.is_erased(text)
        )
        return tuple(text for text, _ in said.most_common())

    return Gap(
        reports=len({miss.seq for miss in group}),
        queries=by_frequency("query")[:_LISTED],
        scope_count=len(by_frequency("scope")),
        scopes=by_frequency("scope")[:_LISTED],
        memory_ids=by_frequency("memory_id")[:_LISTED],
        reasons=by_frequency("reason")[:_LISTED],
        corrections=by_frequency("correction")[:_LISTED],
        last_at=moment(group[0].at),
        last_recall_id=group[0].recall_id,
    )
