"""Gives a colleague a token, and lists and ends tokens."""

from fastapi import APIRouter, Request, Response

from feedbackbridge import InvalidInputError

from .. import _schemas as schemas
from .._caller import Caller
from .._schemas import checked
from .filtering import Optional
from .notices import Notice, go_back
from .rendering import page
from .session import SignedInRoute

_LISTED = 50
_SECONDS = {str(days): days * 86_400 for days in (1, 7, 30, 90, 365)}

routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


@routes.get("/access")
def access(request: Request, after: Optional = None) -> Response:
    found = request.state.caller.tokens(after=after, limit=_LISTED)
    return page(request, "access.html", found=found, lifetimes=list(_SECONDS))


@routes.post("/access")
def give(request: Request) -> Response:
    """Answers with a page of its own, since a token must not pass through a cookie or an address."""
    caller: Caller = request.state.caller
    form = request.state.form
    own, shared = (_names(str(form.get(field, ""))) for field in ("scopes", "shared"))
    if form.get("reach") == "all":
        own, shared = list(caller.grant.scopes or ["*"]), list(caller.grant.shared)
    elif not own:
        raise InvalidInputError("Name at least one user or scope, or choose all of them.")
    asked = checked(
        schemas.TokenRequest,
        rater=str(form.get("rater", "")).strip(),
        scopes=own,
        shared=shared,
        rights=form.getlist("right"),
        expires_in=_SECONDS.get(str(form.get("days"))),
    )
    return page(request, "token.html", made=caller.make_token(asked), rater=asked.rater)


@routes.post("/actions/end")
def end(request: Request) -> Response:
    request.state.caller.end_token(checked(schemas.RetractionRequest, id=request.state.form.get("id")).id)
    return go_back(
        request, Notice("Access ended. Its holder is signed out, and tokens made from it are ended too.")
    )


def _names(typed: str) -> list[str]:
    return [name.strip() for name in typed.split(",") if name.strip()]
