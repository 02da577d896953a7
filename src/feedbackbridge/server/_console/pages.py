"""The console's pages: what each reads, and which template shows it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response
from pydantic import BeforeValidator

from feedbackbridge import ExplainedCandidate, InvalidInputError, UnknownTargetError, insights

from .. import _schemas as schemas
from .._caller import NEWEST_RECALLS, Caller
from .._tokens import TENANT_MARK
from .rendering import page
from .session import SignedInRoute

_LISTED = 20
_SEARCHES_LISTED, _CANDIDATES_LISTED = 10, 50
_SERVED = {
    "holdout": "in the vendor's order, as part of the holdout",
    "shadow": "in the vendor's order, in shadow mode",
    "observed": "recorded only",
    "interleaved": "our order and the vendor's, interleaved",
}


class Section(NamedTuple):
    """A tab of the review queue."""

    title: str
    holds: str
    needs_decision: bool = True


SECTIONS: dict[schemas.ReviewKind, Section] = {
    "correction": Section("Corrections", "Facts that a rater proposed, and that wait for your approval."),
    "followup": Section("Said in chat", "Messages in which a user seems to correct the answer before."),
    "suspected": Section(
        "Rewordings", "Memories that look like a withheld one in other words. They go last."
    ),
    "harmful": Section("Harmful", "Memories that recent ratings blame more often than they praise them."),
    "contested": Section("Contested", "Memories on which recent raters disagree."),
    "never_useful": Section("Never useful", "Memories with recent complaints and no praise."),
    "withheld": Section("Withheld", "Memories that searches leave out. The vendor still holds them.", False),
    "relied_upon": Section("Relied upon", "The memories that recent ratings praise most.", False),
}

# A form sends the fields that were left blank too.
_BLANK_IS_NONE = BeforeValidator(lambda given: given or None)
Filter = Annotated[schemas.Id | None, _BLANK_IS_NONE, Query()]
Day = Annotated[date | None, _BLANK_IS_NONE, Query()]
Required = Annotated[schemas.Id, Query()]

routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


class Search(NamedTuple):
    """One recall, as a turn's page lists it."""

    recall: insights.FoundRecall
    served: str
    size: int
    prominent: list[ExplainedCandidate]
    """Those that were shown or are withheld."""
    others: list[ExplainedCandidate]


@routes.get("/")
def overview(
    request: Request, scope: Filter = None, source: Filter = None, since: Day = None, until: Day = None
) -> Response:
    caller: Caller = request.state.caller
    if _must_choose(caller, scope):
        return page(request, "choose_scope.html")
    if since and until and since > until:
        raise InvalidInputError("The first day is after the last. Swap them.")
    stats = caller.stats(
        scope=scope,
        source=source,
        since=datetime.combine(since, time.min, UTC) if since else None,
        until=datetime.combine(until, time.max, UTC) if until else None,
    )
    waiting = [
        caller.review(kind, scope=scope, source=source, after=None, limit=10)
        for kind in ("correction", "followup", "suspected")
    ]
    return page(
        request,
        "overview.html",
        stats=stats,
        newest=NEWEST_RECALLS,
        pace=_turns_a_day(stats.days),
        waiting=sum(len(each.items) for each in waiting),
        more_waiting=any(each.next for each in waiting),
        filters={"scope": scope, "source": source, "since": since, "until": until},
    )


@routes.get("/review")
def review(
    request: Request,
    kind: schemas.ReviewKind | None = None,
    scope: Filter = None,
    source: Filter = None,
    after: str | None = None,
) -> Response:
    caller: Caller = request.state.caller
    if _must_choose(caller, scope):
        return page(request, "choose_scope.html")
    # With no tab chosen, open the first that has something to decide.
    for shown in [kind] if kind else [name for name, section in SECTIONS.items() if section.needs_decision]:
        found = caller.review(shown, scope=scope, source=source, after=after, limit=_LISTED)
        if found.items:
            break
    return page(
        request,
        "review.html",
        sections=SECTIONS,
        kind=shown if found.items or kind else None,
        found=found,
        scope=scope,
        source=source,
        writes=bool(caller.service.clients),
    )


@routes.get("/find")
def find(request: Request, q: Filter = None, scope: Filter = None, before: Filter = None) -> Response:
    caller: Caller = request.state.caller
    words, needs_scope = (q or "").strip(), _must_choose(caller, scope)
    turns = _turns_with_id(caller, words) if words and not before else []
    memories: list[insights.FoundMemory] = []
    older = None
    if not needs_scope and not turns:
        turns, older = caller.turns(scope=scope, containing=words or None, before=before, limit=_LISTED)
        if words and not before:
            memories = caller.memories(scope=scope, memory_id=words, limit=_LISTED)
            memories = memories or caller.memories(scope=scope, containing=words, limit=_LISTED // 2)
    is_user = words and caller.grant.owns(words) and caller.turns(scope=words, limit=1)[0]
    return page(
        request,
        "find.html",
        q=words,
        scope=scope,
        needs_scope=needs_scope,
        user=words if is_user else None,
        turns=turns,
        older=older,
        memories=memories,
    )


@routes.get("/turn")
def turn(request: Request, id: Required) -> Response:
    caller: Caller = request.state.caller
    found = caller.turn(id)
    # The page of a long turn starts with the recalls that were asked for.
    listed = sorted(found.recalls, key=lambda recall: recall.id not in found.matched)[:_SEARCHES_LISTED]
    searches = [_search(caller, recall) for recall in sorted(listed, key=lambda recall: recall.id)]
    texts = {each.id: each.text for search in searches for each in (*search.prominent, *search.others)}
    return page(
        request, "turn.html", turn=found, searches=searches, texts=texts, may_retract=caller.may_retract
    )


@routes.get("/user")
def user(request: Request, scope: Required, before: Filter = None) -> Response:
    caller: Caller = request.state.caller
    turns, older = caller.turns(scope=scope, before=before, limit=_LISTED)
    memories = caller.memories(scope=scope, limit=_LISTED)
    return page(request, "user.html", scope=scope, turns=turns, older=older, memories=memories)


@routes.get("/memory")
def memory(request: Request, id: Required, source: Required, scope: str = "") -> Response:
    caller: Caller = request.state.caller
    texts = [
        each for each in caller.memories(scope=scope, memory_id=id, limit=_LISTED) if each.source == source
    ]
    if not texts:
        raise UnknownTargetError(
            "The ledger has no such memory. It may have expired, or been deleted or erased."
        )
    turns, _ = caller.turns(scope=scope, memory_id=id, limit=_LISTED // 2)
    notes = {
        note.id: note for each in turns for note in each.outcomes if note.standing and id in note.memory_ids
    }
    if (report := texts[0].withheld_by) and caller.may_see_id(report.id):
        notes = {report.id: report} | notes
    return page(
        request,
        "memory.html",
        memory=texts[0],
        earlier=texts[1:],
        recall_id=caller.recall_showing(id, scope, source),
        notes=list(notes.values()),
        turns=turns,
    )


@routes.get("/gaps")
def gaps(request: Request, scope: Filter = None, source: Filter = None) -> Response:
    caller: Caller = request.state.caller
    if _must_choose(caller, scope):
        return page(request, "choose_scope.html")
    return page(
        request, "gaps.html", gaps=caller.gaps(scope=scope, source=source), scope=scope, source=source
    )


@routes.get("/erase")
def erase(request: Request, scope: Required) -> Response:
    request.state.caller.grant.require("erase")
    return page(request, "erase.html", scope=request.state.caller.readable_scope(scope))


def _turns_a_day(days: Sequence[insights.Day]) -> float | None:
    """Gives the pace of the last seven days, leaving out the first and the last, which may be partial."""
    whole = days[1:-1][-7:]
    return sum(day.turns for day in whole) / ((whole[-1].date - whole[0].date).days + 1) if whole else None


def _must_choose(caller: Caller, scope: str | None) -> bool:
    return scope is None and caller.grant.limited and caller.grant.sole_scope is None


def _turns_with_id(caller: Caller, id: str) -> list[insights.FoundTurn]:
    """Several tenants may each have a turn of this id."""
    turns = {each.id: each for each in caller.turns(id_prefix=id + TENANT_MARK, limit=_LISTED)[0]}
    with suppress(UnknownTargetError):
        found = caller.turn(id)
        turns = {found.id: found} | turns
    return list(turns.values())


def _search(caller: Caller, recall: insights.FoundRecall) -> Search:
    [explained] = caller.explain(recall.id).recalls
    prominent: list[ExplainedCandidate] = []
    others: list[ExplainedCandidate] = []
    for each in explained.candidates:
        (prominent if each.shown or each.withheld or each.id in recall.withheld else others).append(each)
    served = _SERVED.get(explained.arm, "re-ranked")
    return Search(
        recall, served, len(explained.candidates), prominent[:_CANDIDATES_LISTED], others[:_CANDIDATES_LISTED]
    )
