"""One person's data: download it, or erase it."""

from fastapi import APIRouter, Request, Response

from feedbackbridge import Erased, ErasureDueError, InvalidInputError

from ...insights._text import counted
from .. import _schemas as schemas
from .._caller import Caller
from .._errors import refusal_for
from .._http import json_reply
from .._reader import Filters
from .._schemas import checked
from .filtering import Required
from .notices import Notice, go_back
from .pages import LISTED
from .rendering import page
from .session import SignedInRoute

routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


@routes.get("/export")
def export(request: Request, scope: Required) -> Response:
    reply = json_reply(request.state.caller.export_user(scope))
    reply.headers["content-disposition"] = 'attachment; filename="personal-data.json"'
    return reply


@routes.get("/erase")
def confirm(request: Request, scope: Required) -> Response:
    caller: Caller = request.state.caller
    found = caller.erase(schemas.ErasureRequest(scope=scope, dry_run=True))
    with_staff = found
    if not caller.grant.limited:
        with_staff = caller.erase(schemas.ErasureRequest(scope=scope, dry_run=True, staff=True))
    turns, _ = caller.turns(Filters(scope), limit=LISTED)
    is_shared = any(
        turn.user not in (None, scope) or not caller.may_see_id(turn.recalls[0].id, whole=True)
        for turn in turns
    )
    return page(
        request,
        "erase.html",
        scope=scope,
        found=found,
        as_staff=with_staff.outcomes - found.outcomes,
        shared=caller.stats(Filters(scope)) if is_shared else None,
    )


@routes.post("/actions/erase")
def erase(request: Request) -> Response:
    form = request.state.form
    asked = checked(schemas.ErasureRequest, scope=form.get("scope"), staff="staff" in form)
    if str(form.get("confirm", "")).strip() != asked.scope.strip():
        raise InvalidInputError("The name that you typed is not the same, so nothing was erased.")
    try:
        notice = Notice(_said_of(request.state.caller.erase(asked)))
    except ErasureDueError as error:
        notice = Notice(refusal_for(error).message, tone="warn")
    return go_back(request, notice, "/users")


def _said_of(erased: Erased) -> str:
    # The form is offered only where there is something to erase, so finding nothing means a second click.
    counts = [
        counted(erased.recalls, "search", "searches"),
        counted(erased.memories, "memory text"),
        counted(erased.outcomes, "rating"),
    ]
    what = f"Erased {counts[0]}, {counts[1]} and {counts[2]}." if erased else "Erased."
    return f"{what} The vendor's own memories stay until they are deleted there."
