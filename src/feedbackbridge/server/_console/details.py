"""The pages of one turn, one memory and one user, whose data can be downloaded or erased."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from fastapi import Response

from feedbackbridge import ExplainedCandidate, UnknownTargetError, insights

from .. import _schemas as schemas
from .._caller import Caller
from .._http import json_download
from .._reader import Filters
from .pages import LISTED
from .rendering import our_page
from .visit import Optional, Visit, routes

_SEARCHES_LISTED, _CANDIDATES_LISTED = 10, 50
_SERVED = {
    "holdout": "left in the vendor's order, for comparison",
    "shadow": "left in the vendor's order, in shadow mode",
    "observed": "recorded only",
    "interleaved": "our order and the vendor's, mixed for comparison",
}
_SLIGHT, _STRONG = 0.05, 1.0
# For each origin of a score's terms.
_SENTENCES = {
    "vendor": "Its place in the vendor's results counts {}.",
    "reranker": "The reranker's opinion counts {}.",
    "signals": "How earlier answers used it counts {}.",
    "outcomes": "Earlier ratings count {}.",
    "text": "How its words fit the question counts {}.",
    "popularity": "How often it was shown counts {}.",
}
# Every candidate has some of these, so only the difference from the others says anything.
_RELATIVE = ("vendor", "reranker", "text", "popularity")


class Search(NamedTuple):
    """One recall, as a turn's page lists it."""

    recall: insights.FoundRecall
    served: str
    size: int
    prominent: list[ExplainedCandidate]
    """Those that were shown or are withheld."""
    others: list[ExplainedCandidate]
    reasons: Mapping[str, list[str]]
    """For each candidate's id, why it stood where it did."""


@routes.get("/turn")
def turn(visit: Visit, id: schemas.Id, user: Optional = None, back: str = "") -> Response:
    caller = visit.caller
    found = caller.turn(id, user)
    # The page of a long turn starts with the recalls that were asked for.
    listed = sorted(found.recalls, key=lambda recall: recall.id not in found.matched)[:_SEARCHES_LISTED]
    searches = [_search(caller, recall) for recall in sorted(listed, key=lambda recall: recall.id)]
    return visit.page(
        "turn.html",
        turn=found,
        whole=caller.may_see_id(found.recalls[0].id, whole=True),
        searches=searches,
        texts={each.id: each.text for search in searches for each in (*search.prominent, *search.others)},
        may_retract=caller.may_retract,
        back=back and our_page(back),
    )


@routes.get("/user")
def user(visit: Visit, scope: schemas.Id, before: Optional = None) -> Response:
    caller = visit.caller
    turns, older = caller.turns(Filters(scope), before=before, limit=LISTED)
    memories = caller.memories(scope=scope, limit=LISTED + 1)
    return visit.page(
        "user.html",
        scope=scope,
        known=bool(turns or older or memories or before) or caller.holds_data_of(scope),
        turns=turns,
        older=older,
        memories=memories[:LISTED],
        more_memories=len(memories) > LISTED,
    )


@routes.get("/export")
def export(visit: Visit, scope: schemas.Id) -> Response:
    return json_download(visit.caller.export_user(scope), "personal-data.json")


@routes.get("/erase")
def confirm(visit: Visit, scope: schemas.Id) -> Response:
    caller = visit.caller
    found = caller.erase(schemas.ErasureRequest(scope=scope, dry_run=True))
    with_staff = found
    if not caller.grant.limited:
        with_staff = caller.erase(schemas.ErasureRequest(scope=scope, dry_run=True, staff=True))
    turns, _ = caller.turns(Filters(scope), limit=LISTED)
    is_shared = any(
        turn.user not in (None, scope) or not caller.may_see_id(turn.recalls[0].id, whole=True)
        for turn in turns
    )
    return visit.page(
        "erase.html",
        scope=scope,
        found=found,
        as_staff=with_staff.outcomes - found.outcomes,
        shared=caller.stats(Filters(scope)) if is_shared else None,
    )


@routes.get("/memory")
def memory(visit: Visit, id: schemas.Id, source: schemas.Id, scope: str = "") -> Response:
    caller = visit.caller
    if not (texts := caller.texts_of(id, scope, source)):
        raise UnknownTargetError(
            "This memory is no longer on record. It was deleted, or its owner was erased."
        )
    turns, _ = caller.turns(Filters(scope, source), memory_id=id, limit=LISTED // 2)
    notes = [note for each in turns for note in each.outcomes if note.standing and id in note.memory_ids]
    if (report := texts[0].withheld_by) and report.verdict and caller.may_see_id(report.id):
        notes.insert(0, report)
    if (mark := texts[0].mark) and mark.outcome_id:
        with suppress(UnknownTargetError):
            notes[:0] = [each for each in caller.turn(mark.outcome_id).outcomes if each.id == mark.outcome_id]
    return visit.page(
        "memory.html",
        memory=texts[0],
        earlier=texts[1:],
        recall_id=caller.recall_showing(id, scope, source),
        notes=list({note.id: note for note in notes}.values()),
        turns=turns,
    )


def _search(caller: Caller, recall: insights.FoundRecall) -> Search:
    [explained] = caller.explain(recall.id).recalls
    prominent: list[ExplainedCandidate] = []
    others: list[ExplainedCandidate] = []
    for each in explained.candidates:
        (prominent if each.shown or each.withheld or each.id in recall.withheld else others).append(each)
    prominent, others = prominent[:_CANDIDATES_LISTED], others[:_CANDIDATES_LISTED]
    served = _SERVED.get(explained.arm, "re-ranked")
    reasons = _reasons(prominent + others, explained.origins)
    return Search(recall, served, len(explained.candidates), prominent, others, reasons)


def _reasons(candidates: Sequence[ExplainedCandidate], origins: Mapping[str, str]) -> dict[str, list[str]]:
    """Adds up the terms of each origin, which offset each other and mean little alone. Strongest first."""
    sums: dict[str, dict[str, float]] = {each.id: defaultdict(float) for each in candidates}
    for each in candidates:
        for term, value in each.terms.items():
            sums[each.id][origins[term]] += value
    usual = {
        name: fmean(own[name] for own in sums.values()) if name in _RELATIVE and sums else 0.0
        for name in _SENTENCES
    }

    def sentences(own: Mapping[str, float]) -> list[str]:
        weights = sorted(((own[name] - usual[name], name) for name in usual), key=lambda pair: -abs(pair[0]))
        return [
            _SENTENCES[name].format(
                ("strongly " if abs(weight) >= _STRONG else "") + ("for it" if weight > 0 else "against it")
            )
            for weight, name in weights
            if abs(weight) >= _SLIGHT
        ]

    return {memory_id: sentences(own) for memory_id, own in sums.items()}
