"""Corrects a fact in two steps: first see and choose what it replaces and who gets it, then save."""

from typing import NamedTuple

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from feedbackbridge import ExplainedCandidate, InvalidInputError, insights

from .. import _schemas as schemas
from .._caller import Caller
from .._schemas import checked
from .notices import go_back, of_correction
from .rendering import page
from .session import SignedInRoute

_MOST_CHOICES = 100
_CARRIED = ("item_id", "item_scope", "focus", "undo_focus")

routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


class Draft(NamedTuple):
    turn: insights.FoundTurn
    request: schemas.CorrectionRequest
    shown: list[ExplainedCandidate]


@routes.post("/correct")
def check(request: Request) -> Response:
    caller, form = request.state.caller, request.state.form
    turn, asked, shown = _draft(caller, form)
    plan = caller.plan_correction(asked.model_copy(update={"memory_ids": asked.memory_ids or None}))
    replaced = {*plan.withheld, *(asked.memory_ids or ())}
    used = {each for recall in turn.recalls for each in recall.used or ()}
    shown.sort(key=lambda each: (each.id not in replaced, each.id not in plan.demoted, each.id not in used))
    searched = [*(recall.scope for recall in turn.recalls), *(each.scope for each in shown)]
    places = [
        each for each in dict.fromkeys([turn.user, *searched]) if each and caller.grant.may_search(each)
    ]
    # Where the fact replaces nothing, a guess could publish a person's own, or keep a rule from everyone.
    homes = {each.scope for each in shown if each.id in replaced} or set(places)
    return page(
        request,
        "correct.html",
        turn=turn,
        text=asked.text,
        shown=shown[:_MOST_CHOICES],
        left_out=len(shown[_MOST_CHOICES:]),
        replaced=replaced,
        likely=plan.demoted,
        used=used,
        places=places,
        place=homes.pop() if len(homes) == 1 else None,
        searched=searched,
        carried={name: form.get(name) for name in _CARRIED},
        here=request.state.back,
    )


@routes.post("/actions/correct")
def save(request: Request) -> Response:
    caller, form = request.state.caller, request.state.form
    _, asked, shown = _draft(caller, form)
    if asked.scope is None and any(each.scope for each in shown):
        raise InvalidInputError("Choose who will see the new fact.")
    dismissal = None
    if "item_id" in form:
        dismissal = checked(schemas.DismissalRequest, id=form["item_id"], scope=form.get("item_scope"))
        caller.grant.require("review")
    correction = caller.correct(asked)
    undo: dict[str, str | None] = {"outcome_id": correction.id}
    # A proposal whose fact did not reach the vendor stays listed, so that it can be approved again.
    if dismissal and not correction.needs_review and correction.write != "failed":
        caller.dismiss(dismissal)
        undo |= {"item_id": dismissal.id, "scope": dismissal.scope}
    notice = of_correction(caller.service, correction, {each.id: each.text for each in shown})
    return go_back(request, notice._replace(undo=undo))


def _draft(caller: Caller, form: FormData) -> Draft:
    """The correction is about the whole turn, even if the form names one of its searches."""
    asked = checked(
        schemas.CorrectionRequest,
        **{name: form.get(name) for name in ("target", "user", "scope")},
        text=" ".join(str(form.get("text", "")).split()),
        memory_ids=form.getlist("memory_id"),
    )
    turn = caller.turn(asked.target, asked.user)
    asked = asked.model_copy(update={"target": turn.id, "user": turn.user})
    # A recall's `owners` lacks the memories of a scope that has been erased.
    known = {(scope, each) for recall in turn.recalls for each, scope in recall.owners.items()}
    shown = {(each.scope, each.id): each for each in caller.explain(turn.id, turn.user) if each.shown}
    return Draft(turn, asked, [each for key, each in shown.items() if key in known])
