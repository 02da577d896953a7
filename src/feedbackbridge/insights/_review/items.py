"""The review queue: the memories that most deserve an operator's attention."""

import json
import math
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from ..._ledger.database import batches
from ..._ledger.paging import Progress, no_progress
from ..._model.records import Event
from ..._model.validation import MAX_ID, quote
from ..._model.values import Verdict
from ...bridge import Bridge
from ...errors import InvalidInputError
from .. import _votes as votes
from .._access import Internals, check_filters, check_limit, moment
from .._lookups import memories as lookups
from .._lookups.marks import FoundMark, mark_on
from . import flags, queue
from .flags import Key
from .queue import FLAGGED, Entry, Kind, Queue
from .turns import Exchange

HEADINGS: Mapping[Kind, str] = {
    "withheld": "Withheld",
    "correction": "Proposed corrections",
    "followup": "Corrections in follow-ups",
    "suspected": "Marked as disputed",
    "outdated": "Marked as outdated",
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
    """What is proposed, or in other sections the newest that was. In `followup`, the whole message."""
    notes: tuple[Note, ...]
    """The newest complaints and corrections that name it. In `correction`, those that propose this."""
    reports: int = 0
    """How many outcomes propose this correction, or withhold or mark this memory."""
    mark: FoundMark | None = None
    """Why it is marked, in the sections of marked memories."""
    id: str = ""
    """For `dismiss`. It is safe in a URL. Each proposed correction has its own."""
    recall_id: str | None = None
    """The recall that put it in this section, whose question, answer and results follow."""
    turn_id: str | None = None
    user: str | None = None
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
    complete: bool = True
    """False if `newest` left something unread, so that there may be more than `totals` says."""
    skipped: int = 0
    """How many items were on the pages before."""
    next: str | None = None
    """With `kind`, pass it as `after` for the next page. Even an empty page can have one."""

    def __iter__(self) -> Iterator[ReviewItem]:
        return (item for section in self.sections.values() for item in section)


class _Cursor(NamedTuple):
    """A place in a section. Flags are read a window at a time, and a window can have several pages."""

    skipped: int = 0
    """The items in earlier windows, or in a section of tallies on earlier pages."""
    window: int = flags.NEWEST
    position: int = flags.NEWEST
    last_id: str = ""
    """One outcome may flag several memories, which then go by their ids."""

    def __str__(self) -> str:
        return ".".join(map(str, self))


def review(
    bridge: Bridge,
    kind: Kind | None = None,
    *,
    scope: str | None = None,
    source: str | None = None,
    limit: int | None = 20,
    after: str | None = None,
    newest: int | None = None,
    include_done: bool = False,
    progress: Progress = no_progress,
) -> Review:
    """Lists the memories that deserve a look, in sections, each ordered by usage and harm.

    The sections, by `kind`:

    - `withheld` has the memories reported `wrong` or `stale`, the most shown first.
    - `correction` has each correction that is proposed, with all who propose it, the most shown first.
    - `followup` has users' messages that were read as a correction, the newest first.
    - `suspected` has the memories that are marked because they may be reworded or replaced, the most
      shown first.
    - `outdated` has those that the judge found to be replaced or lapsed, the most shown first.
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
        kind: Only this section, a page at a time. The first five then come newest first, so that the
            pages hold still.
        scope: Only the memories of this scope, and the corrections from the turns of a user of that name.
        source: Only this source.
        limit: The most items in each section, or None for all.
        after: With `kind`, the `next` of the page before.
        newest: Read only about so many outcomes, so that the cost does not grow with the ledger. Votes are
            counted among those, and the pages of a section that comes newest first still reach its end.
        include_done: Also list what was marked as done, or deleted at the vendor.
        progress: Called with the number of rows read since its last call.
    """
    if kind is not None and not (isinstance(kind, str) and kind in HEADINGS):
        raise InvalidInputError(f"Unknown section {quote(kind)}. Use one of: {', '.join(HEADINGS)}.")
    inside, most, cursor = Internals(bridge), check_limit(limit), _cursor(after, kind)
    scope, source = check_filters(scope, source)
    kinds, budget = [kind] if kind else list(HEADINGS), check_limit(newest, "newest")
    paged = newest is not None
    with queue.empty(inside.ledger, scope, source, paged=paged, include_done=include_done) as found:
        counted: list[str] = []
        all_votes = True
        if newest is None:
            found.add_votes(votes.rated_ids(found.session), progress)
            found.add_flags(flags.twins(found.session) if "withheld" in kinds else ())
        elif most or kind not in FLAGGED:
            counted, all_votes = votes.newest_rated_ids(found.session, scope, source, budget)
            found.add_votes(batches(counted), progress)
        rests = {each: _read(found, each, cursor.window, budget) for each in FLAGGED if each in kinds}
        if kind in rests:
            # An item's own votes count even if they are older than the rest that were read.
            page = _waiting(found, kind, cursor)[:most] if paged else []
            found.add_votes(batches(sorted({each.recall_id for each in page} - {*counted})), progress)
            return _flagged_page(inside, found, kind, cursor, most, rests[kind])
        totals, end = {each: found.size(each) for each in kinds}, cursor.skipped + most
        return Review(
            sections={
                each: _items(inside, found, each, found.entries(each, most, cursor.skipped)) for each in kinds
            },
            totals=totals,
            complete=all_votes and all(rest is None for rest in rests.values()),
            skipped=cursor.skipped,
            next=str(_Cursor(end)) if kind and most and end < totals[kind] else None,
        )


def _cursor(after: str | None, kind: Kind | None) -> _Cursor:
    if not after:
        return _Cursor()
    if not (
        kind and (parts := re.fullmatch(r"([0-9]{1,12})\.([0-9]{1,19})\.([0-9]{1,19})\.([\w-]*)", str(after)))
    ):
        raise InvalidInputError(f"after needs a kind, and the `next` of an earlier page, not {quote(after)}.")
    return _Cursor(int(parts[1]), min(int(parts[2]), flags.NEWEST), int(parts[3]), parts[4])


def _read(found: Queue, kind: flags.Kind, start: int, budget: int) -> int | None:
    """Adds about `budget` flags, from `start` back. Gives the position of the rest, if there may be any."""
    for _ in range(max(1, math.ceil(budget / flags.STRETCH))):
        if (rest := found.add_stretch(kind, start)) is None:
            return None
        start = rest
    return start


def _waiting(found: Queue, kind: Kind, cursor: _Cursor) -> list[Entry]:
    """Gives the entries that come after a cursor, the newest first."""
    places = {(-each.position, _id_of(each)): each for each in found.entries(kind)}
    return [places[each] for each in sorted(places) if each > (-cursor.position, cursor.last_id)]


def _flagged_page(
    inside: Internals, found: Queue, kind: Kind, cursor: _Cursor, most: int, rest: int | None
) -> Review:
    waiting, total = _waiting(found, kind, cursor), cursor.skipped + found.size(kind)
    page = waiting[:most]
    if len(page) < len(waiting):
        following = cursor._replace(position=page[-1].position, last_id=_id_of(page[-1])) if page else None
    else:
        following = None if rest is None else cursor._replace(skipped=total, window=rest)
    return Review(
        sections={kind: _items(inside, found, kind, page)},
        totals={kind: total},
        complete=rest is None,
        skipped=total - len(waiting),
        next=str(following) if following else None,
    )


def _id_of(entry: Entry) -> str:
    key = (*entry.key[:3], entry.proposal or entry.key[3])
    return urlsafe_b64encode(json.dumps(key, separators=(",", ":")).encode()).decode().rstrip("=")


def key_of(given: object) -> Key:
    with suppress(ValueError, TypeError, RecursionError):
        source, scope, memory_id, digest = key = json.loads(urlsafe_b64decode(f"{given}=="))
        if isinstance(key, list) and all(isinstance(part, str) and len(part) <= 2 * MAX_ID for part in key):
            return source, scope, memory_id, digest
    raise InvalidInputError(f"{quote(given)} is not the id of an item in the review queue.")


def subject(item: ReviewItem) -> str:
    """What to call an item that has no text of its own."""
    if not item.source:
        return "(nothing was searched)"
    return f"Asked: {item.question}" if item.question and not item.memory_id else "(no text stored)"


def telling_notes(item: ReviewItem) -> list[Note]:
    """The notes that say why the item is in its section."""
    if item.kind == "withheld":
        return [note for note in item.notes if note.verdict in ("wrong", "stale")]
    if item.kind in ("correction", "suspected"):
        return [note for note in item.notes if note.correction] or list(item.notes[:1])
    if item.kind in ("relied_upon", "outdated"):
        return []
    return sorted(item.notes, key=lambda note: not note.reason)[:2]


def _items(inside: Internals, found: Queue, kind: Kind, entries: list[Entry]) -> tuple[ReviewItem, ...]:
    def mark(entry: Entry) -> FoundMark | None:
        stored = lookups.memory_at(found.session, *entry.key) if kind in flags.MARKED else None
        return stored and mark_on(inside, found.session, stored)

    return tuple(replace(_item(kind, each, *found.details(kind, each)), mark=mark(each)) for each in entries)


def _item(kind: Kind, entry: Entry, text: str | None, events: list[Event], exchange: Exchange) -> ReviewItem:
    source, scope, memory_id, digest = entry.key
    said = ("verdict", "rater", "reason", "correction")
    notes = tuple(Note(outcome_id=e.id, at=moment(e.at), **{n: getattr(e, n) for n in said}) for e in events)
    # A suspicion is no reason to rewrite a memory, so a hook finds nothing to write.
    proposed = (note.correction for note in notes if note.correction and kind != "suspected")
    return ReviewItem(
        id=_id_of(entry),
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
        reports=entry.reports,
        recall_id=exchange.recall_id,
        turn_id=exchange.turn_id,
        user=exchange.user,
        question=exchange.question,
        answer=exchange.answer,
        shown=tuple(ShownMemory(**each._asdict()) for each in exchange.shown),
    )
