"""Signing in and out, and the checks that every page and form passes."""

import hmac
import secrets
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from urllib.parse import parse_qsl, unquote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.datastructures import FormData

from .._caller import Caller, Service
from .._errors import RefusalError, refusal_for
from .._http import MAX_FORM, bearer_token, with_bounded_body
from .._tokens import Grant
from .rendering import our_page, page, redirect, refusal_page, root_of, style_sheet

_SESSION, _NOTICE = "feedbackbridge_session", "feedbackbridge_notice"
_SESSION_SECONDS, _NOTICE_SECONDS = 12 * 3600, 60
_MOST_FIELDS = 200
_TYPED = ("text", "confirm", "rater", "scopes", "shared")
"""The fields that a person fills in. All others come percent-encoded."""


class _OpenRoute(APIRoute):
    """Reads the form, if there is one, and answers every failure with a page."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            try:
                await run_in_threadpool(self.identify, request)
                if request.method == "POST":
                    self.check_form(request, await _read_form(request))
                reply = await handle(request)
            except Exception as error:
                reply = refusal_page(request, refusal_for(error))
            if request.method == "GET" and getattr(request.state, "notice", None):
                _set_cookie(request, reply, _NOTICE, "", 0)
            return reply

        return guarded

    def identify(self, request: Request) -> None:
        pass

    def check_form(self, request: Request, form: FormData) -> None:
        if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
            raise RefusalError("forbidden", "This form was sent from another site, so nothing was done.")
        request.state.form = form


class SignedInRoute(_OpenRoute):
    """Also needs a token, from the session's cookie or a header, and a form's proof that it is ours."""

    def identify(self, request: Request) -> None:
        service: Service = request.app.state.service
        bearer, cookie = bearer_token(request), request.cookies.get(_SESSION, "")
        if cookie and not bearer:
            session = request.state.session = service.signer.unseal("session", cookie)
            grant = Grant.from_claims(session["grant"])
            service.registry.check(grant, session["id"])
        else:
            grant = _console_grant(service, bearer)
        request.state.caller = Caller(service, grant)
        request.state.form_key = service.signer.form_key(bearer or cookie)
        if request.method == "GET" and (sealed := request.cookies.get(_NOTICE)):
            with suppress(RefusalError):
                request.state.notice = service.signer.unseal(request.state.form_key, sealed)

    def check_form(self, request: Request, form: FormData) -> None:
        super().check_form(request, form)
        if not hmac.compare_digest(str(form.get("form_key", "")).encode(), request.state.form_key.encode()):
            raise RefusalError("forbidden", "This form is from another session. Load the page again.")
        fields = [(name, str(value)) for name, value in form.multi_items()]
        request.state.form = FormData([(n, value if n in _TYPED else unquote(value)) for n, value in fields])
        request.state.back = our_page(str(request.state.form.get("back", "")))


open_routes = APIRouter(route_class=_OpenRoute, include_in_schema=False)
routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


@open_routes.get("/console.css")
async def style() -> Response:
    return Response(style_sheet(), media_type="text/css", headers={"cache-control": "max-age=3600"})


@open_routes.get("/sign-in")
def follow_link(request: Request, token: str = "") -> Response:
    return _sign_in(request, token) if token else page(request, "sign_in.html", problem=None, back="/")


@open_routes.post("/sign-in")
def sign_in(request: Request) -> Response:
    request.state.back = our_page(unquote(request.state.form.get("back", "")))
    return _sign_in(request, request.state.form.get("token", "").strip())


@routes.post("/sign-out")
def sign_out(request: Request) -> Response:
    if session := getattr(request.state, "session", None):
        request.app.state.service.registry.end_session(session["id"], session["exp"])
    reply = redirect(request, "/sign-in")
    _set_cookie(request, reply, _SESSION, "", 0)
    return reply


def leave_notice(request: Request, reply: Response, notice: dict[str, Any]) -> None:
    """Makes the next page of this session say what was done."""
    claims = {**notice, "exp": int(time.time()) + _NOTICE_SECONDS}
    sealed = request.app.state.service.signer.seal(request.state.form_key, claims)
    _set_cookie(request, reply, _NOTICE, sealed, _NOTICE_SECONDS)


def _sign_in(request: Request, token: str) -> Response:
    """The cookie holds a short-lived copy of the grant, so the operator's token never stays in a browser."""
    service: Service = request.app.state.service
    grant, end = _console_grant(service, token), int(time.time()) + _SESSION_SECONDS
    claims = {"id": f"ss_{secrets.token_hex(12)}", "exp": min(end, grant.expires_at or end)}
    session = service.signer.seal("session", {**claims, "grant": asdict(grant)})
    reply = redirect(request, getattr(request.state, "back", "/"))
    _set_cookie(request, reply, _SESSION, session, _SESSION_SECONDS)
    return reply


def _console_grant(service: Service, token: str | None) -> Grant:
    grant = service.signer.grant_of(token)
    if grant.turn is not None:
        raise RefusalError("forbidden", "This token can only send a thumb. It does not open the console.")
    service.registry.check(grant)
    return grant


async def _read_form(request: Request) -> FormData:
    body = await (await with_bounded_body(request, MAX_FORM)).body()
    try:
        return FormData([*parse_qsl(body.decode(), errors="strict", max_num_fields=_MOST_FIELDS)])
    except ValueError:
        raise RefusalError("invalid_input", "The form cannot be read. Load the page again.") from None


def _set_cookie(request: Request, reply: Response, name: str, value: str, seconds: int) -> None:
    secure = request.scope["scheme"] == "https"
    reply.set_cookie(name, value, seconds, path=root_of(request) or "/", secure=secure, httponly=True)
