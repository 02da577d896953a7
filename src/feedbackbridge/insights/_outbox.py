"""Views of native feedback on its way to the vendors."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from .._ledger import outbox as stored
from .._ledger.database import Row, placeholders
from .._ledger.outbox import SHOWN, STATUSES
from .._model.validation import check_count, quote
from .._model.values import Verdict
from ..bridge import Bridge, parts_of
from ..errors import InvalidInputError
from ._access import check_limit, moment

_COUNTS = f"SELECT source, {SHOWN}, count(*), min(at) FROM fb_outbox o GROUP BY 1, 2"
_ENTRIES = f"""
    SELECT o.id, o.at, o.source, o.route, {SHOWN}, e.id, o.recall_id, nullif(o.memory_id, ''), o.verdict,
        o.attempts, o.note, o.status, o.due, coalesce(p.theirs, 0)
    FROM fb_outbox o LEFT JOIN fb_events e ON e.seq = o.seq
        LEFT JOIN fb_pauses p ON p.source = o.source AND p.account = o.account"""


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
    """None unless it is queued and must wait."""
    note: str | None
    """The last error's type and HTTP status, or why nothing is sent. Never the vendor's message."""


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
    chosen, values = _matching({"o.source": [source] if source else (), SHOWN: statuses})
    with parts_of(bridge).ledger.read(consistent=True) as session:
        backlog = sorted(row for row in session.all(_COUNTS) if source in (None, row[0]))
        rows = session.all(f"{_ENTRIES} WHERE {chosen} ORDER BY o.id DESC LIMIT {check_limit(limit)}", values)
    counts: dict[str, dict[str, int]] = {}
    for name, status, number, _ in backlog:
        counts.setdefault(name, {})[status] = number
    queued = (moment(oldest) for _, status, _, oldest in backlog if status == "queued")
    return Outbox(counts=counts, oldest_queued_at=min(queued, default=None), entries=tuple(map(_entry, rows)))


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
    wanted = ("failed", "unknown") if unknown else ("failed",)
    clause, values = _matching({"id": chosen, "source": [source] if source else (), "status": wanted})
    with parts_of(bridge).ledger.write() as session:
        # Sent now, one that a later entry has overtaken would undo it.
        found = stored.entries(session, clause, values)
        current = [each for each in found if not stored.successors(session, each)]
        for entry in current:
            stored.update(session, entry, status="queued", due=0.0, attempts=0, claim=None)
    parts_of(bridge).forwarder.wake()
    return len(current)


def _entry(row: Row) -> OutboxEntry:
    *listed, note, stored_status, due, paused_until = row
    found = dict(zip((field.name for field in fields(OutboxEntry)), listed, strict=False))
    waits = stored_status == "queued" and max(due, paused_until) > time.time()
    found.update(
        at=moment(found["at"]), next_try=moment(max(due, paused_until)) if waits else None, note=note
    )
    return OutboxEntry(**found)


def _matching(allowed: dict[str, Sequence[Any]]) -> tuple[str, list[Any]]:
    given = {column: values for column, values in allowed.items() if values}
    clause = " AND ".join(f"{column} IN ({placeholders(len(values))})" for column, values in given.items())
    return clause or "1 = 1", [value for values in given.values() for value in values]
