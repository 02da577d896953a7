"""The pages that list and count: Overview, Review, Gaps, Find and Users."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Annotated, NamedTuple

from fastapi import Depends, Query, Response

from feedbackbridge import InvalidInputError, UnknownTargetError, insights

from .. import _reader
from .. import _schemas as schemas
from .._caller import Caller
from .._tokens import TENANT_MARK, without_suffix
from .rendering import address, style_sheet
from .visit import STRIPPED, Optional, Typed, Visit, routes

LISTED = 20
_GAPS_LISTED, _NAMES_LISTED = 50, 200
_LONGEST_WORDS = 2_000


class Section(NamedTuple):
    """A tab of the review queue."""

    title: str
    holds: str
    keep: str | None
    """What the button that takes an item off the list is called. It says what stays as it is."""


SECTIONS: dict[schemas.ReviewKind, Section] = {
    "correction": Section(
        "Corrections", "Facts that someone proposed. They wait for your approval.", "Dismiss"
    ),
    "followup": Section("Said in chat", "Messages in which a user seems to correct an answer.", "Dismiss"),
    "outdated": Section(
        "Outdated",
        "Memories that a later one, or the date, has ended. They are shown with a mark.",
        "Keep the mark",
    ),
    "suspected": Section(
        "Disputed", "Memories that may have been replaced. They are shown last, with a mark.", "Keep the mark"
    ),
    "harmful": Section(
        "Harmful", "Memories that ratings blame more often than they praise them.", "Keep using it"
    ),
    "contested": Section("Contested", "Memories on which raters disagree.", "Leave it as it is"),
    "never_useful": Section("Never useful", "Memories with complaints and no praise.", "Keep using it"),
    "withheld": Section(
        "Withheld",
        "Memories that were reported wrong or stale. The vendor still holds them.",
        "Keep it withheld",
    ),
    "relied_upon": Section("Relied upon", "The memories that ratings praise most.", None),
}
_WAITING: tuple[schemas.ReviewKind, ...] = ("correction", "followup", "outdated", "suspected")


async def _filters(
    visit: Visit,
    scope: Typed = None,
    source: Typed = None,
    since: Annotated[date | None, STRIPPED] = None,
    until: Annotated[date | None, STRIPPED] = None,
    everything: bool = False,
) -> _reader.Filters:
    if since and until and since > until:
        raise InvalidInputError("The first day is after the last. Swap them.")
    chosen = {"scope": scope, "source": source, "since": since, "until": until}
    visit.chosen = {name: value for name, value in chosen.items() if value}
    start = datetime.combine(since, time.min, UTC) if since else None
    end = datetime.combine(until, time.max, UTC) if until else None
    return _reader.Filters(scope, source, start, end, everything)


Chosen = Annotated[_reader.Filters, Depends(_filters)]


@routes.get("/console.css")
async def style() -> Response:
    return Response(style_sheet(), media_type="text/css", headers={"cache-control": "max-age=3600"})


@routes.get("/")
def overview(visit: Visit, filters: Chosen) -> Response:
    stats = visit.caller.stats(filters)
    waiting = {kind: visit.caller.review(kind, filters, limit=0) for kind in _WAITING}
    return visit.page("overview.html", stats=stats, newest=_reader.NEWEST_RECALLS, waiting=waiting)


@routes.get("/review")
def review(
    visit: Visit, filters: Chosen, kind: schemas.ReviewKind | None = None, after: str | None = None
) -> Response:
    caller = visit.caller
    counts = {each: caller.review(each, filters, limit=0) for each in _WAITING if each != kind}
    everything = filters.everything or None
    kind = kind or next((name for name, count in counts.items() if count.total), "correction")
    found = caller.review(kind, filters, after=after, limit=LISTED)
    if after and not (found.items or found.hidden or found.next):
        # The last page has been cleared, and the earlier ones may not have been.
        found, after = caller.review(kind, filters, limit=LISTED), None
    return visit.page(
        "review.html",
        sections=SECTIONS,
        kind=kind,
        found=found,
        after=after,
        # Forms lead back to this very tab, also where the address named none.
        here=address("/review", kind=kind, after=after, everything=everything, **visit.chosen or {}),
        counts=counts | {kind: found},
        newest=None if kind in _reader.FLAGGED else _reader.NEWEST_OUTCOMES,
        everything=everything,
    )


@routes.get("/gaps")
def gaps(visit: Visit, filters: Chosen, skip: Annotated[int, Query(ge=0)] = 0) -> Response:
    found = visit.caller.gaps(filters)
    # Closing the last gap of the last page leads to the page before.
    skip = min(skip, max(0, len(found) - 1) // _GAPS_LISTED * _GAPS_LISTED)
    return visit.page(
        "gaps.html",
        gaps=found[skip : skip + _GAPS_LISTED],
        total=len(found),
        skip=skip,
        step=_GAPS_LISTED,
        newest=filters.newest(_reader.NEWEST_RECALLS),
        everything=filters.everything or None,
    )


@routes.get("/find")
def find(visit: Visit, filters: Chosen, q: str = "", before: Optional = None) -> Response:
    caller = visit.caller
    words = _cut(q.strip())
    # An id is often pasted with the quotes that stood around it.
    name = words.strip("\"'“”‘’") if not before and len(words) <= schemas.MAX_ID - 1 else ""
    turns, older = _turns_with_id(caller, name) if name else [], None
    by_id, memories = bool(turns), list[insights.FoundMemory]()
    if not by_id:
        turns, older = caller.turns(filters, containing=words or None, before=before, limit=LISTED)
    if words and not before:
        memories = caller.memories(scope=filters.scope, memory_id=name, limit=LISTED) if name else []
        memories = memories or caller.memories(scope=filters.scope, containing=words, limit=LISTED + 1)
    return visit.page(
        "find.html",
        q=words,
        names=_names(caller, name) if name else [],
        turns=turns,
        older=older,
        memories=memories[:LISTED],
        more_memories=len(memories) > LISTED,
        newest=None if by_id else filters.newest(_reader.NEWEST_SEARCHED),
        everything=filters.everything or None,
    )


@routes.get("/users")
def users(visit: Visit, after: Optional = None) -> Response:
    names = visit.caller.names(after=after, limit=_NAMES_LISTED + 1)
    return visit.page("users.html", names=names[:_NAMES_LISTED], more=len(names) > _NAMES_LISTED)


def _cut(words: str) -> str:
    """The start of a long pasted text is enough to find it."""
    return words if len(words) <= _LONGEST_WORDS else words[:_LONGEST_WORDS].rsplit(maxsplit=1)[0]


def _names(caller: Caller, start: str) -> list[str]:
    """Someone who has only given ratings has made no search, and is found by what could be erased."""
    names = caller.names(start, limit=LISTED // 2)
    return [start, *names] if start not in names and caller.holds_data_of(start) else names


def _turns_with_id(caller: Caller, id: str) -> list[insights.FoundTurn]:
    """Several users and tenants may each have a turn of this id."""
    turns = [
        each for each in caller.turns_named(id, limit=LISTED) if id in (each.id, without_suffix(each.id))
    ]
    turns += caller.turns_named(id + TENANT_MARK, limit=LISTED) if len(id) < schemas.MAX_ID else []
    with suppress(UnknownTargetError, InvalidInputError):
        turns.append(caller.turn(id))
    return list({(each.id, each.user): each for each in turns}.values())
