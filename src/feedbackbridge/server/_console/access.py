"""Signing in and out, and giving a colleague a token."""

import secrets
import time
from dataclasses import asdict

from fastapi import Response

from feedbackbridge import InvalidInputError

from .._schemas import TokenRequest, checked
from .visit import SESSION, Optional, Visit, routes

_SESSION_SECONDS = 12 * 3600
_LISTED = 50
_SECONDS = {str(days): days * 86_400 for days in (1, 7, 30, 90, 365)}


@routes.get("/sign-in")
def follow_link(visit: Visit, token: str = "") -> Response:
    return _sign_in(visit, token) if token else visit.page("sign_in.html", problem=None, back="/")


@routes.post("/sign-in")
def sign_in(visit: Visit) -> Response:
    return _sign_in(visit, visit.text("token").strip())


@routes.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    if visit.signed_in:
        visit.service.registry.end_session(visit.signed_in["id"], visit.signed_in["exp"])
    return visit.with_cookie(visit.redirect("/sign-in"), SESSION, "", 0)


@routes.get("/access")
def access(visit: Visit, after: Optional = None) -> Response:
    return visit.page("access.html", found=visit.caller.tokens(after, _LISTED), lifetimes=list(_SECONDS))


@routes.post("/access")
def give(visit: Visit) -> Response:
    """Answers with a page of its own, since a token must not pass through a cookie or an address."""
    own, shared = _names(visit.text("scopes")), _names(visit.text("shared"))
    if visit.text("reach") == "all":
        own, shared = list(visit.caller.grant.scopes or ["*"]), list(visit.caller.grant.shared)
    elif not own:
        raise InvalidInputError("Name at least one user or scope, or choose all of them.")
    asked = checked(
        TokenRequest,
        rater=visit.text("rater").strip(),
        scopes=own,
        shared=shared,
        rights=visit.fields.getlist("right"),
        expires_in=_SECONDS.get(visit.text("days")),
    )
    return visit.page("token.html", made=visit.caller.token(asked), rater=asked.rater)


def _sign_in(visit: Visit, token: str) -> Response:
    """The cookie holds a short-lived copy of the grant, so the operator's token never stays in a browser."""
    grant, end = visit.grant_of(token), int(time.time()) + _SESSION_SECONDS
    claims = {"id": f"ss_{secrets.token_hex(12)}", "exp": min(end, grant.expires_at or end)}
    session = visit.service.signer.seal("session", {**claims, "grant": asdict(grant)})
    return visit.with_cookie(visit.redirect(), SESSION, session, _SESSION_SECONDS)


def _names(typed: str) -> list[str]:
    return [name.strip() for name in typed.split(",") if name.strip()]
