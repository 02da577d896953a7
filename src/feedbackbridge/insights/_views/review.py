"""The review queue: the memories that most deserve an operator's attention."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..._ledger.views import queue
from ..._ledger.views.paging import Progress, no_progress
from ..._ledger.views.queue import Kind
from ..._model.records import Event
from ..._model.values import Verdict
from ...bridge import Bridge
from .._access import Internals, check_limit, moment

HEADINGS: Mapping[Kind, str] = {
    "withheld": "Withheld",
    "correction": "Proposed corrections",
    "harmful": "More harm than help",
    "never_useful": "Often shown, never reported useful",
    "contested": "Contested",
    "relied_upon": "Most relied upon",
}


@dataclass(frozen=True, kw_only=True)
class Note:
    """Who said what about a memory."""

    outcome_id: str
    at: datetime
    verdict: Verdict
    rater: str
    reason: str | None
    correction: str | None


@dataclass(frozen=True, kw_only=True)
class ReviewItem:
    """One text of one memory. A correction that names no memory has no `memory_id` and no `text`."""

    kind: Kind
    source: str
    scope: str
    memory_id: str | None
    text: str | None
    """None also if it was deleted, has expired or was never stored."""
    _digest: str
    times_shown: int
    helpful: int
    unhelpful: int
    """Votes that name the memory, or rate a recall that showed nothing else."""
    benefit: float
    harm: float
    """Those votes, and its share of each vote on a whole recall."""
    withheld: bool
    correction: str | None
    """The newest that was proposed."""
    notes: tuple[Note, ...]
    """The newest complaints and corrections that name it."""


@dataclass(frozen=True, kw_only=True)
class Review:
    """Iterating gives every item, section by section. A memory can be in more than one."""

    sections: Mapping[Kind, tuple[ReviewItem, ...]]
    totals: Mapping[Kind, int]
    """The size of each section before `limit`."""

    def __iter__(self) -> Iterator[ReviewItem]:
        return (item for section in self.sections.values() for item in section)


def review(
    bridge: Bridge,
    *,
    scope: str | None = None,
    source: str | None = None,
    limit: int | None = 20,
    include_done: bool = False,
    progress: Progress = no_progress,
) -> Review:
    """Lists the memories that deserve a look, in sections, each ordered by usage and harm.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only the memories of this scope.
        source: Only this source.
        limit: The most items in each section, or None for all.
        include_done: Also list what was marked as done, or deleted at the vendor.
        progress: Called with the number of rows read since its last call.
    """
    sections, totals = queue.read(
        Internals(bridge).ledger, scope, source, check_limit(limit), include_done, progress
    )
    items = {kind: tuple(_item(kind, *each) for each in rows) for kind, rows in sections.items()}
    return Review(sections=items, totals=totals)


def telling_notes(item: ReviewItem) -> list[Note]:
    """The notes that say why the item is in its section."""
    if item.kind == "withheld":
        return [note for note in item.notes if note.verdict in ("wrong", "stale")]
    if item.kind == "correction":
        return [note for note in item.notes if note.correction]
    return [] if item.kind == "relied_upon" else sorted(item.notes, key=lambda note: not note.reason)[:2]


def _item(kind: Kind, fields: dict[str, Any], events: Sequence[Event]) -> ReviewItem:
    said = ("verdict", "rater", "reason", "correction")
    notes = tuple(Note(outcome_id=e.id, at=moment(e.at), **{n: getattr(e, n) for n in said}) for e in events)
    correction = next((note.correction for note in notes if note.correction), None)
    return ReviewItem(kind=kind, correction=correction, notes=notes, **fields)
