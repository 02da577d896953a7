"""Fills the templates. Every value is escaped, and the pages may load nothing but our style sheet."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse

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
# Control characters, the marks that reverse the direction of text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_REASONS = {
    "Where the vendor put it": r"^vendor",
    "The reranker's score": r"^reranker",
    "Its use in earlier answers": r"\buses?\b",
    "Earlier ratings": r"outcomes|success|credit|failures|surprise|unlike queries",
    "How its words fit the question": r"shared|subject|length|question",
}
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong", 503: "The ledger is away"}


def root_of(request: Request) -> str:
    """Gives the path under which the service is mounted, or "" if it runs by itself."""
    return quote(request.scope.get("root_path", "").rstrip("/"))


def address(path: str, **query: object) -> str:
    """Builds a path within the service, leaving out what is None or empty."""
    given = urlencode(
        {name: value for name, value in query.items() if value not in (None, "")}, errors="replace"
    )
    return f"{path}?{given}" if given else path


def redirect(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(root_of(request) + path, 303, _HEADERS)


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    root, state = root_of(request), request.state
    route = getattr(request.scope.get("route"), "path", "/")
    shared = {
        "url": lambda path, **query: root + address(path, **query),
        "route": route,
        "here": f"{route}?{request.scope['query_string'].decode(errors='replace')}".rstrip("?"),
        "banner": request.app.state.service.banner,
        "grant": state.caller.grant if hasattr(state, "caller") else None,
        "form_key": getattr(state, "form_key", ""),
        "notice": getattr(state, "notice", None),
    }
    return HTMLResponse(_templates.get_template(template).render(shared | values), status, _HEADERS)


def refusal_page(request: Request, refusal: RefusalError) -> HTMLResponse:
    if refusal.status == 401:
        reply = page(request, "sign_in.html", 401, problem=refusal.code)
        reply.headers["www-authenticate"] = "Bearer"
        return reply
    title = _TITLES.get(refusal.status, "That did not work")
    back = getattr(request.state, "back", "/")
    return page(request, "refusal.html", refusal.status, title=title, refusal=refusal, back=back)


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    if seconds > 30 * _UNITS["day"]:
        return f"{moment.day} {moment:%b %Y}"
    unit = next((name for name, length in _UNITS.items() if seconds >= length), None)
    return f"{counted(int(seconds // _UNITS[unit]), unit)} ago" if unit else "just now"


def reason_for(term: str) -> str:
    """Says in a reader's words where a term of the score comes from."""
    return next((reason for reason, pattern in _REASONS.items() if re.search(pattern, term)), term)


def _reasons(terms: Mapping[str, float]) -> list[tuple[str, float]]:
    """Adds up the terms of each kind, which offset each other and mean little alone. Strongest first."""
    sums: dict[str, float] = defaultdict(float)
    for term, value in terms.items():
        sums[reason_for(term)] += value
    return sorted((each for each in sums.items() if abs(each[1]) >= 0.05), key=lambda each: -abs(each[1]))


def _printable(value: Any) -> Any:
    if value is None:
        return ""
    if type(value) is not str:
        return value
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], value)


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    finalize=_printable,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    ago=_ago,
    counted=counted,
    number=partial(str.format, "{:,}"),
    # A browser changes line breaks in a field, and an id may hold anything, so hidden fields are encoded.
    packed=partial(quote, errors="surrogatepass"),
    percent=lambda share: "–" if share is None else f"{share:.1%}",
    reasons=_reasons,
    without_suffix=without_suffix,
)
