"""Says how the next search would mark a memory, and why."""

from dataclasses import dataclass

from ..._ledger.database import Session
from ..._ledger.feedback import outcomes
from .._access import Internals
from . import memories as lookups


@dataclass(frozen=True, kw_only=True)
class FoundMark:
    """A mark that stands. `Bridge.release` takes it off for good."""

    kind: str
    """`outdated` or `disputed`."""
    reason: str
    outcome_id: str | None
    """The outcome that casts it, if one does."""
    replacement_id: str | None
    replacement: str | None
    """The text of the memory that takes its place, if a search has returned that."""


def mark_on(inside: Internals, session: Session, stored: lookups.StoredMemory) -> FoundMark | None:
    """Asks the code that marks a search's results, so that the two cannot disagree."""
    pool = [stored.member]
    page = inside.page(pool, [stored.text or ""], lookups.snapshot(session, stored.source, pool))
    if (mark := page.marks.get(0)) is None:
        return None
    cause = outcomes.event_at(session, mark.seq) if mark.seq else None
    scope, replacement_id = page.absent_replacements(1).get(0, (None, None))
    known = lookups.memories_with_id(session, replacement_id, scope, 1) if replacement_id else []
    return FoundMark(
        kind=mark.kind,
        reason=mark.reason,
        outcome_id=cause.id if cause and cause.kind == "outcome" else None,
        replacement_id=replacement_id,
        replacement=known[0].text if known else None,
    )
