"""Lists the review queue: the head of each section, or one section a page at a time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..._bridge.parts import Parts
from ..._ledger.database import Session, batches, select_in
from ..._ledger.paging import Progress, no_progress, scratch
from ..._model.validation import quote
from ...bridge import Bridge, parts_of
from ...errors import InvalidInputError
from .._access import check_filters, check_limit
from .._narrowing import newest_outcomes, reading
from .._votes import rated_ids
from . import flags
from .items import HEADINGS, ReviewItem, items_of
from .queue import FLAGGED, SCHEMA, Entry, Kind, Queue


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
    parts, most, cursor = parts_of(bridge), check_limit(limit), _cursor(after, kind)
    scope, source = check_filters(scope, source)
    kinds, budget = [kind] if kind else list(HEADINGS), check_limit(newest, "newest")
    paged = newest is not None
    with reading(parts.ledger, by_index=paged) as session, scratch(SCHEMA) as work:
        found = Queue(parts.ledger, session, work, scope, source, include_done)
        counted: list[str] = []
        all_votes = True
        if newest is None:
            found.add_votes(rated_ids(session, progress))
            found.add_flags(flags.twins(session) if "withheld" in kinds else ())
        elif most or kind not in FLAGGED:
            counted, all_votes = _newest_rated_ids(session, scope, source, budget)
            found.add_votes(batches(counted))
            progress(len(counted))
        rests = {each: found.add_newest(each, cursor.window, budget) for each in FLAGGED if each in kinds}
        if kind in rests:
            # An item's own votes count even if they are older than the rest that were read.
            page = _waiting(found, kind, cursor)[:most] if paged else []
            found.add_votes(batches(sorted({each.recall_id for each in page} - {*counted})))
            return _flagged_page(parts, found, kind, cursor, most, rests[kind])
        totals, end = {each: found.size(each) for each in kinds}, cursor.skipped + most
        return Review(
            sections={
                each: items_of(parts, found, each, found.entries(each, most, cursor.skipped))
                for each in kinds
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


def _waiting(found: Queue, kind: Kind, cursor: _Cursor) -> list[Entry]:
    """Gives the entries that come after a cursor, the newest first."""
    places = {(-each.position, each.id): each for each in found.entries(kind)}
    return [places[each] for each in sorted(places) if each > (-cursor.position, cursor.last_id)]


def _flagged_page(
    parts: Parts, found: Queue, kind: Kind, cursor: _Cursor, most: int, rest: int | None
) -> Review:
    waiting, total = _waiting(found, kind, cursor), cursor.skipped + found.size(kind)
    page = waiting[:most]
    if len(page) < len(waiting):
        following = cursor._replace(position=page[-1].position, last_id=page[-1].id) if page else None
    else:
        following = None if rest is None else cursor._replace(skipped=total, window=rest)
    return Review(
        sections={kind: items_of(parts, found, kind, page)},
        totals={kind: total},
        complete=rest is None,
        skipped=total - len(waiting),
        next=str(following) if following else None,
    )


def _newest_rated_ids(
    session: Session, scope: str | None, source: str | None, most: int
) -> tuple[list[str], bool]:
    """The ids of the recalls behind the `most` newest outcomes, and whether there is no older outcome."""
    newest = newest_outcomes(session, scope, "kind = 'outcome'", most + 1, source)
    seqs = [seq for (seq,) in session.all(*newest)]
    rows = select_in(session, "SELECT recall_id FROM fb_votes WHERE seq IN (?)", [], seqs[:most])
    return sorted({recall_id for (recall_id,) in rows}), len(seqs) <= most
