"""Fills the templates. The pages may load nothing but our style sheet."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

from ...insights._report.rendering import environment
from ...insights._text import shorten
from .._errors import RefusalError
from .._http import PRIVATE
from .._tokens import without_suffix

_HEADERS = PRIVATE | {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
}
_OUR_PAGE = re.compile(r"/[a-z]*(\?[!-~]*)?")
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong", 503: "The ledger is away"}


@dataclass
class Spot:
    """Where a page puts its notice and the focus, so that an action does not lose the reader's place."""

    anchor: str | None
    found: bool = False

    def is_at(self, *anchors: str) -> bool:
        """True once, for the first element that has the anchor."""
        here = not self.found and self.anchor in anchors
        self.found |= here
        return here


def root_of(request: Request) -> str:
    """Gives the path under which the service is mounted, or "" if it runs by itself."""
    return quote(request.scope.get("root_path", "").rstrip("/"))


def address(path: str, **query: object) -> str:
    """Builds a path within the service, leaving out what is None or empty."""
    given = urlencode(
        {name: value for name, value in query.items() if value not in (None, "")}, errors="replace"
    )
    return f"{path}?{given}" if given else path


def our_page(given: str) -> str:
    """Lets a form or a link lead back only to one of the console's pages."""
    return given if _OUR_PAGE.fullmatch(given) else "/"


def redirect(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(root_of(request) + path, 303, _HEADERS)


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    root, state = root_of(request), request.state
    notice = getattr(state, "notice", None)
    shared = {
        "url": lambda path, **query: root + address(path, **query),
        "route": _route(request),
        "here": _here(request),
        "service": request.app.state.service,
        "grant": state.caller.grant if hasattr(state, "caller") else None,
        "form_key": getattr(state, "form_key", ""),
        "notice": notice,
        "spot": Spot(notice and notice["focus"]),
        "chosen": getattr(state, "chosen", {}),
    }
    return HTMLResponse(_templates.get_template(template).render(shared | values), status, _HEADERS)


def refusal_page(request: Request, refusal: RefusalError) -> HTMLResponse:
    back = getattr(request.state, "back", None)
    if refusal.status == 401:
        asked_for = _here(request) if request.method == "GET" and _route(request) != "/sign-in" else "/"
        reply = page(request, "sign_in.html", 401, problem=refusal.code, back=back or asked_for)
        reply.headers["www-authenticate"] = "Bearer"
        return reply
    title = _TITLES.get(refusal.status, "That did not work")
    return page(request, "refusal.html", refusal.status, title=title, refusal=refusal, back=back or "/")


@cache
def style_sheet() -> str:
    return "\n".join(_templates.get_template(name).render() for name in ("report.css", "console.css"))


def _route(request: Request) -> str:
    return getattr(request.scope.get("route"), "path", "/")


def _here(request: Request) -> str:
    return f"{_route(request)}?{request.scope['query_string'].decode(errors='replace')}".rstrip("?")


def _replace_ids(why: str, texts: Mapping[str, str | None]) -> str:
    """An explanation names a replacement by its id, which says nothing to a reader."""

    def quoted(found: re.Match[str]) -> str:
        return f"“{shorten(text, 80)}”" if (text := texts.get(found[0])) else found[0]

    return re.sub(r"(?<=; )[^;]+(?= takes its place)", quoted, why)


def _anchor(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


_templates = environment(__package__)
_templates.filters.update(
    anchor=_anchor,
    # A browser changes line breaks in a field, and an id may hold anything, so hidden fields are encoded.
    packed=partial(quote, errors="surrogatepass"),
    replace_ids=_replace_ids,
    without_suffix=without_suffix,
)
