"""A request to the console: the checks that every page and form passes, and the ways to answer it."""

import hmac
import time
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import parse_qsl, quote, unquote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from pydantic import BeforeValidator
from starlette.datastructures import FormData

from .._caller import Caller, Service
from .._errors import RefusalError, refusal_for
from .._http import MAX_FORM, PRIVATE, bearer_token, with_bounded_body
from .._schemas import Id
from .._tokens import Grant, grant_from
from .rendering import Spot, address, our_page, templates

SESSION, _NOTICE = "feedbackbridge_session", "feedbackbridge_notice"
_NOTICE_SECONDS = 60
_MOST_FIELDS = 200
_OPEN = ("/console.css", "/sign-in")
_TYPED = ("token", "text", "confirm", "rater", "scopes", "shared")
"""The fields that a person fills in. All others come percent-encoded."""
# The pages may load nothing but our style sheet.
_HEADERS = PRIVATE | {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
}
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong", 503: "The ledger is away"}

# A form sends the fields that were left blank too, and a pasted name often ends in a space.
STRIPPED = BeforeValidator(lambda given: (given and given.strip()) or None)
Typed = Annotated[Id | None, STRIPPED]
Optional = Annotated[Id | None, BeforeValidator(lambda given: given or None)]


class Notice(NamedTuple):
    """What a page says after an action. It goes by what happened, not by what was asked for."""

    text: str
    undo: dict[str, str | None] | None = None
    """The fields of the form that undoes it."""
    tone: Literal["good", "warn"] = "good"
    page: str | None = None
    """Where it is shown, if not on the page that the form came from."""


class Visit(Request):
    caller: Caller
    """Absent until the token has been checked."""
    signed_in: Mapping[str, Any] | None = None
    """The claims of the session's cookie, unless the token came in a header."""
    form_key = ""
    fields = FormData()
    back: str | None = None
    """The page that the form came from."""
    notice: Mapping[str, Any] | None = None
    chosen: Mapping[str, object] | None = None
    """The page's filters, for the links that it shows."""

    @property
    def service(self) -> Service:
        service: Service = self.app.state.service
        return service

    def grant_of(self, token: str | None) -> Grant:
        grant = self.service.signer.grant_of(token)
        if grant.turn is not None:
            raise RefusalError("forbidden", "This token can only send a thumb. It does not open the console.")
        self.service.registry.check(grant)
        return grant

    def identify(self) -> None:
        """Needs a token, from the session's cookie or a header."""
        signer, bearer, cookie = self.service.signer, bearer_token(self), self.cookies.get(SESSION, "")
        if cookie and not bearer:
            self.signed_in = signer.unseal("session", cookie)
            grant = grant_from(self.signed_in["grant"])
            self.service.registry.check(grant, self.signed_in["id"])
        else:
            grant = self.grant_of(bearer)
        self.caller, self.form_key = Caller(self.service, grant), signer.form_key(bearer or cookie)
        if self.method == "GET" and (sealed := self.cookies.get(_NOTICE)):
            with suppress(RefusalError):
                self.notice = signer.unseal(self.form_key, sealed)

    async def read_form(self) -> None:
        """Once someone is signed in, a form must prove that it came from a page of their session."""
        body = await (await with_bounded_body(self, MAX_FORM)).body()
        try:
            pairs = parse_qsl(body.decode(), errors="strict", max_num_fields=_MOST_FIELDS)
        except ValueError:
            raise RefusalError("invalid_input", "The form cannot be read. Load the page again.") from None
        if self.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
            raise RefusalError("forbidden", "This form was sent from another site, so nothing was done.")
        proof = dict(pairs).get("form_key", "")
        if self.form_key and not hmac.compare_digest(proof.encode(), self.form_key.encode()):
            raise RefusalError("forbidden", "This form is from another session. Load the page again.")
        self.fields = FormData([(name, text if name in _TYPED else unquote(text)) for name, text in pairs])
        self.back = our_page(self.text("back"))

    def text(self, field: str) -> str:
        return str(self.fields.get(field, ""))

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        shared = {
            "url": lambda path, **query: self._root + address(path, **query),
            "route": self._route,
            "here": self._here,
            "service": self.service,
            "grant": self.caller.grant if hasattr(self, "caller") else None,
            "form_key": self.form_key,
            "notice": self.notice,
            "spot": Spot(self.notice["focus"] if self.notice else None),
            "chosen": self.chosen or {},
        }
        return HTMLResponse(templates.get_template(template).render(shared | values), status, _HEADERS)

    def refuse(self, refusal: RefusalError) -> Response:
        if refusal.status == 401:
            asked_for = self._here if self.method == "GET" and self._route != "/sign-in" else "/"
            reply = self.page("sign_in.html", 401, problem=refusal.code, back=self.back or asked_for)
            reply.headers["www-authenticate"] = "Bearer"
            return reply
        title = _TITLES.get(refusal.status, "That did not work")
        return self.page("refusal.html", refusal.status, title=title, refusal=refusal, back=self.back or "/")

    def go_back(self, notice: Notice) -> Response:
        """Makes the next page of this session show the notice, where the form said."""
        focus = self.fields.get("focus")
        undo = notice.undo and notice.undo | {"focus": self.fields.get("undo_focus") or focus}
        claims = notice._asdict() | {"undo": undo, "focus": focus, "exp": int(time.time()) + _NOTICE_SECONDS}
        sealed = self.service.signer.seal(self.form_key, claims)
        return self.with_cookie(self.redirect(notice.page), _NOTICE, sealed, _NOTICE_SECONDS)

    def redirect(self, path: str | None = None) -> Response:
        return RedirectResponse(self._root + (path or self.back or "/"), 303, _HEADERS)

    def with_cookie(self, reply: Response, name: str, value: str, seconds: int) -> Response:
        secure = self.scope["scheme"] == "https"
        reply.set_cookie(name, value, seconds, path=self._root or "/", secure=secure, httponly=True)
        return reply

    @property
    def _root(self) -> str:
        """The path under which the service is mounted, or "" if it runs by itself."""
        return quote(self.scope.get("root_path", "").rstrip("/"))

    @property
    def _route(self) -> str:
        return getattr(self.scope.get("route"), "path", "/")

    @property
    def _here(self) -> str:
        return f"{self._route}?{self.scope['query_string'].decode(errors='replace')}".rstrip("?")


class _CheckedRoute(APIRoute):
    """Hands its function a `Visit` that has passed the checks, and answers every failure with a page."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            visit = Visit(request.scope, request.receive)
            try:
                if self.path not in _OPEN:
                    await run_in_threadpool(visit.identify)
                if visit.method == "POST":
                    await visit.read_form()
                reply = await handle(visit)
            except Exception as error:
                reply = visit.refuse(refusal_for(error))
            return (
                visit.with_cookie(reply, _NOTICE, "", 0) if visit.method == "GET" and visit.notice else reply
            )

        return guarded


routes = APIRouter(route_class=_CheckedRoute, include_in_schema=False)
