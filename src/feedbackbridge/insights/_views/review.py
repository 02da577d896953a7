"""The review queue: the memories that most deserve an operator's attention."""

import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..._ledger.database import batches
from ..._ledger.views import flags, queue, votes
from ..._ledger.views.flags import Key
from ..._ledger.views.paging import Progress, no_progress
from ..._ledger.views.queue import FLAGGED, Entry, Kind, Queue
from ..._ledger.views.turns import Exchange
from ..._model.records import Event
from ..._model.validation import MAX_ID, quote
from ..._model.values import Verdict
from ...bridge import Bridge
from ...errors import InvalidInputError
from .._access import Internals, check_filters, check_limit, moment

RECENT_OUTCOMES = 1000
_STRETCHES = 4
"""A page gives up after reading so many stretches of flags that are dealt with or of other scopes."""
HEADINGS: Mapping[Kind, str] = {
    "withheld": "Withheld",
    "correction": "Proposed corrections",
    "followup": "Corrections in follow-ups",
    "suspected": "Suspected to be reworded or replaced",
    "harmful": "More harm than help",
    "never_useful": "Often rated, never useful",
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
class ShownMemory:
    id: str
    scope: str
    text: str | None
    used: bool | None
    """Whether the answer drew on it. None while no answer is known."""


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
    """The newest that was proposed. In the section `followup`, the user's whole message."""
    notes: tuple[Note, ...]
    """The newest complaints and corrections that name it."""
    id: str = ""
    """For `dismiss`. It is safe in a URL, and the same in every section."""
    recall_id: str | None = None
    """The recall that put it in this section, whose question, answer and results follow."""
    turn_id: str | None = None
    question: str | None = None
    answer: str | None = None
    shown: tuple[ShownMemory, ...] = ()
    """What the whole turn showed, or under a `scope` filter only that recall."""


@dataclass(frozen=True, kw_only=True)
class Review:
    """Iterating gives every item, section by section. A memory can be in more than one."""

    sections: Mapping[Kind, tuple[ReviewItem, ...]]
    totals: Mapping[Kind, int]
    """The size of each section before `limit`."""

    def __iter__(self) -> Iterator[ReviewItem]:
        return (item for section in self.sections.values() for item in section)


@dataclass(frozen=True, kw_only=True)
class ReviewPage:
    items: tuple[ReviewItem, ...]
    next: str | None
    """Pass it as `after` for the next page. A page can be short, or even empty, and still have one."""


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

    This reads every standing vote. `review_page` does not.

    The sections, by `kind`:

    - `withheld` has the memories reported `wrong` or `stale`, the most shown first.
    - `correction` has the newest proposed correction of each memory, and each that names no memory, the
      most shown first.
    - `followup` has users' messages that were read as a correction, the newest first.
    - `suspected` has the memories that go last because they may be reworded or replaced, the most shown
      first.
    - `harmful` has the memories in use whose harm is at least 1 and above their benefit, the most net harm
      first.
    - `never_useful` has those in use that were rated 5 times or more with no benefit, the most harm first.
    - `contested` has those named both ways, by at most three to one, and withheld ones that someone named
      helpful. The most disputed come first.
    - `relied_upon` has those in use with more benefit than harm, the most net benefit first. They are not
      tasks, and stay listed.

    A vote that names a memory adds 1 to its benefit or its harm. A vote on a whole recall is split evenly
    among the memories that its answer used, or with no recorded answer, among those shown. Grade and trust
    do not weigh here, though a rater with no trust is left out.

    What is said about a whole turn is listed under one scope: the one that the answer drew on, else the
    user's or the rater's own, else the least searched.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only the memories of this scope.
        source: Only this source.
        limit: The most items in each section, or None for all.
        include_done: Also list what was marked as done, or deleted at the vendor.
        progress: Called with the number of rows read since its last call.
    """
    ledger, most = Internals(bridge).ledger, check_limit(limit)
    with queue.empty(ledger, *check_filters(scope, source), paged=False, include_done=include_done) as found:
        found.add_votes(votes.rated_ids(found.session), progress)
        found.add_flags(flags.twins(found.session))
        for kind in FLAGGED:
            start: int | None = flags.NEWEST
            while start is not None:
                start = found.add_stretch(kind, start).rest
        sections = {kind: _items(found, kind, found.entries(kind, most)) for kind in HEADINGS}
        return Review(sections=sections, totals={kind: found.size(kind) for kind in HEADINGS})


def review_page(
    bridge: Bridge,
    kind: Kind,
    *,
    scope: str | None = None,
    source: str | None = None,
    after: str | None = None,
    limit: int = 20,
) -> ReviewPage:
    """Gives one page of one section of the review queue, at a cost that does not grow with the ledger.

    The sections `withheld`, `correction`, `followup` and `suspected` are complete, and come newest first.
    The others, and each item's counts of votes, go by the newest 1,000 outcomes.

    Args:
        bridge: The bridge whose ledger is read.
        kind: The section: one of those four, `harmful`, `never_useful`, `contested` or `relied_upon`.
        scope: Only the memories of this scope.
        source: Only this source.
        after: The `next` of the page before.
        limit: The most items on the page.
    """
    if not isinstance(kind, str) or kind not in HEADINGS:
        raise InvalidInputError(f"Unknown section {quote(kind)}. Use one of: {', '.join(HEADINGS)}.")
    if not (cursor := re.fullmatch(r"([0-9]{1,18})(?:\.([\w-]+))?|", "" if after is None else str(after))):
        raise InvalidInputError(f"after must be the `next` of an earlier page, not {quote(after)}.")
    ledger, most = Internals(bridge).ledger, max(1, check_limit(limit))
    scope, source = check_filters(scope, source)
    with queue.empty(ledger, scope, source, paged=True) as found:
        recent = list(votes.newest_rated_ids(found.session, scope, RECENT_OUTCOMES))
        found.add_votes(recent, no_progress)
        if kind in FLAGGED:
            start = int(cursor[1] or flags.NEWEST)
            entries, rest = _flagged(found, kind, (start, cursor[2] or ""), most, recent)
        else:
            offset = int(cursor[1] or 0)
            entries = found.entries(kind, most + 1, offset)
            rest = str(offset + most) if len(entries) > most else None
        return ReviewPage(items=_items(found, kind, entries[:most]), next=rest)


def _flagged(
    found: Queue, kind: Any, after: tuple[int, str], most: int, counted: list[list[str]]
) -> tuple[list[Entry], str | None]:
    """The next entries, newest first, and the cursor after them. One outcome may flag several memories."""

    def place(entry: Entry) -> tuple[int, str]:
        return -entry.position, item_id(entry.key)

    def waiting() -> list[Entry]:
        return sorted(
            (each for each in found.entries(kind) if place(each) > (-after[0], after[1])), key=place
        )

    rest = found.add_stretch(kind, after[0]).rest
    for _ in range(_STRETCHES - 1):
        if rest is None or len(waiting()) >= most:
            break
        rest = found.add_stretch(kind, rest).rest
    uncounted = {entry.recall_id for entry in waiting()[:most]}.difference(*counted)
    found.add_votes(batches(sorted(uncounted)), no_progress)
    if len(entries := waiting()) > most:
        return entries, f"{entries[most - 1].position}.{item_id(entries[most - 1].key)}"
    return entries, None if rest is None else str(rest)


def item_id(key: Key) -> str:
    return urlsafe_b64encode(json.dumps(key, separators=(",", ":")).encode()).decode().rstrip("=")


def key_of(given: object) -> Key:
    with suppress(ValueError, TypeError, RecursionError):
        source, scope, memory_id, digest = key = json.loads(urlsafe_b64decode(f"{given}=="))
        if isinstance(key, list) and all(isinstance(part, str) and len(part) <= 2 * MAX_ID for part in key):
            return source, scope, memory_id, digest
    raise InvalidInputError(f"{quote(given)} is not the id of an item in the review queue.")


def subject(item: ReviewItem) -> str:
    """What to call an item that has no text of its own."""
    if not item.recall_id:
        return "(nothing was searched)"
    return f"Asked: {item.question}" if item.question and not item.memory_id else "(no text stored)"


def telling_notes(item: ReviewItem) -> list[Note]:
    """The notes that say why the item is in its section."""
    if item.kind == "withheld":
        return [note for note in item.notes if note.verdict in ("wrong", "stale")]
    if item.kind in ("correction", "suspected"):
        return [note for note in item.notes if note.correction] or list(item.notes[:1])
    return [] if item.kind == "relied_upon" else sorted(item.notes, key=lambda note: not note.reason)[:2]


def _items(found: Queue, kind: Kind, entries: list[Entry]) -> tuple[ReviewItem, ...]:
    return tuple(_item(kind, entry, *found.details(kind, entry)) for entry in entries)


def _item(kind: Kind, entry: Entry, text: str | None, events: list[Event], exchange: Exchange) -> ReviewItem:
    source, scope, memory_id, digest = entry.key
    said = ("verdict", "rater", "reason", "correction")
    notes = tuple(Note(outcome_id=e.id, at=moment(e.at), **{n: getattr(e, n) for n in said}) for e in events)
    # A suspicion is no reason to rewrite a memory, so a hook finds nothing to write.
    proposed = (note.correction for note in notes if note.correction and kind != "suspected")
    return ReviewItem(
        id=item_id(entry.key),
        kind=kind,
        source=source,
        scope=scope,
        memory_id=memory_id or None,
        text=text,
        _digest=digest,
        times_shown=entry.times_shown,
        helpful=entry.helpful,
        unhelpful=entry.unhelpful,
        benefit=round(float(entry.benefit), 3),
        harm=round(float(entry.harm), 3),
        withheld=bool(entry.withheld),
        correction=entry.followup or next(proposed, None),
        notes=notes,
        recall_id=entry.recall_id or None,
        turn_id=exchange.turn_id,
        question=exchange.question,
        answer=exchange.answer,
        shown=tuple(ShownMemory(**each._asdict()) for each in exchange.shown),
    )
