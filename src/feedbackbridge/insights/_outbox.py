"""Views of native feedback on its way to the vendors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from .._ledger import outbox as stored
from .._model.validation import check_count, quote
from .._model.values import Verdict
from ..bridge import Bridge, parts_of
from ..errors import InvalidInputError
from ._access import check_limit, moment

STATUSES = stored.STATUSES


@dataclass(frozen=True, kw_only=True)
class OutboxEntry:
    """One rating for a vendor. A `verdict` of None takes an earlier one back."""

    id: int
    at: datetime
    source: str
    route: str
    status: str
    outcome_id: str | None
    recall_id: str
    memory_id: str | None
    verdict: Verdict | None
    attempts: int
    next_try: datetime | None
    note: str | None
    """The last error's type and HTTP status, or why nothing is sent."""


@dataclass(frozen=True, kw_only=True)
class Outbox:
    counts: Mapping[str, Mapping[str, int]]
    """By source, then by status."""
    oldest_queued_at: datetime | None
    entries: tuple[OutboxEntry, ...]
    """Newest first."""

    def total(self, status: str) -> int:
        return sum(by_status.get(status, 0) for by_status in self.counts.values())


def outbox(
    bridge: Bridge,
    *,
    source: str | None = None,
    statuses: Sequence[str] = ("queued", "failed", "unknown"),
    limit: int | None = 20,
) -> Outbox:
    """Counts all of the outbox's entries, and lists the newest.

    Args:
        bridge: The bridge whose ledger is read.
        source: Only this source.
        statuses: List only the entries that have one of these.
        limit: The most entries to list, or None for all.
    """
    statuses = [statuses] if isinstance(statuses, str) else statuses
    for status in statuses:
        if status not in STATUSES:
            raise InvalidInputError(f"Unknown status {quote(status)}. Use one of: {', '.join(STATUSES)}.")
    with parts_of(bridge).ledger.read(consistent=True) as session:
        backlog = [row for row in stored.backlog(session) if source in (None, row.source)]
        listed = stored.listing(session, source=source, statuses=statuses, limit=check_limit(limit))
    counts: dict[str, dict[str, int]] = {}
    for row in backlog:
        counts.setdefault(row.source, {})[row.status] = row.entries
    return Outbox(
        counts=counts,
        oldest_queued_at=min((moment(row.oldest) for row in backlog if row.status == "queued"), default=None),
        entries=tuple(map(_entry, listed)),
    )


def retry_outbox(
    bridge: Bridge, *, ids: Sequence[int] = (), source: str | None = None, unknown: bool = False
) -> int:
    """Queues failed entries again, and says how many.

    Args:
        bridge: The bridge whose outbox it is.
        ids: Only these entries; by default all.
        source: Only this source.
        unknown: Add the entries that may have arrived already, which the vendor may then count twice.
    """
    chosen = [min(check_count("An entry's id", each), 2**62) for each in ids]
    with parts_of(bridge).ledger.write() as session:
        queued = stored.retry(session, ids=chosen, source=source, unknown=unknown)
    parts_of(bridge).forwarder.wake()
    return queued


def _entry(row: stored.Listed) -> OutboxEntry:
    fields = row._asdict()
    fields.update(at=moment(row.at), next_try=moment(row.next_try) if row.next_try else None)
    return OutboxEntry(**fields)
