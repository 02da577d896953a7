"""Mem0's HTTP API, hosted and self-hosted, for the proxy. Its routes run the flows of the SDK's methods."""

import ast
import asyncio
import hashlib
import logging
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from cachetools import LRUCache

from feedbackbridge._wire import Rating, Reply, Request, Send, encoded, parsed
from feedbackbridge.adapter import Adapter, Handler

from .. import _marks, _shared
from . import _facts, handlers_for
from ._reads import Decay
from ._sdk import Remote

log = logging.getLogger("feedbackbridge")

_ID = "(?P<memory_id>[^/]+)"
_ENTITY = "(?P<kind>user|agent|app|run)/(?P<name>[^/]+)"
# By the name of the SDK's method that does the same.
_HOSTED_ROUTES = {
    "POST /v[123]/memories/search": "search",
    "POST /v[23]/memories": "get_all",
    "GET /v1/memories(/(user|agent|app|run)/[^/]+)?": "get_all",
    f"GET /v1/memories/(?!events/?$){_ID}": "get",
    "POST /(v1/memories|v3/memories/add)": "add",
    f"PUT /v1/memories/{_ID}": "update",
    "PUT /v1/batch": "batch_update",
    "POST /v1/feedback": "feedback",
    f"DELETE /v1/memories/{_ID}": "delete",
    "DELETE /v1/memories": "delete_all",
    "DELETE /v1/batch": "batch_delete",
    f"DELETE /v[12]/entities/{_ENTITY}": "delete_users",
    "DELETE /api/v1/orgs/organizations/(?P<org_id>[^/]+)/projects/(?P<project_id>[^/]+)": "project.delete",
}
_SELF_HOSTED_ROUTES = {
    "POST /search": "search",
    "GET /memories": "get_all",
    f"GET /memories/{_ID}": "get",
    "POST /memories": "add",
    f"PUT /memories/{_ID}": "update",
    f"DELETE /memories/{_ID}": "delete",
    f"DELETE /(memories|entities/{_ENTITY})": "delete_all",
    "POST /reset": "reset",
}
_ROUTES = [
    (re.compile(f"{pattern}/?"), name, hosted)
    for routes, hosted in ((_HOSTED_ROUTES, True), (_SELF_HOSTED_ROUTES, False))
    for pattern, name in routes.items()
]
_VERDICTS = {"POSITIVE": "helpful", "NEGATIVE": "unhelpful", "VERY_NEGATIVE": "wrong"}
_KEY_HEADERS = ("authorization", "x-api-key")
_PROJECT_KEYS = ("org_id", "project_id")
_KNOWN_KEYS = 10_000


class _Route(NamedTuple):
    name: str
    hosted: bool
    in_path: dict[str, str]


def _route_of(request: Request) -> _Route | None:
    line = f"{request.method} {request.path}"
    for pattern, name, hosted in _ROUTES:
        if match := pattern.fullmatch(line):
            named = {key: unquote(value) for key, value in match.groupdict().items() if value}
            return _Route(name, hosted, {f"{named['kind']}_id": named["name"]} if "kind" in named else named)
    return None


@dataclass
class _Account:
    source: str
    project: dict[str, Any]
    """Its `org_id` and `project_id`, as far as they are known."""
    decay: Decay = field(default_factory=Decay)
    explains: bool = True


class Api:
    """Knows the routes, and whose account each key opens. Of a key it keeps only a hash."""

    users_among = staticmethod(_facts.users_among)

    def __init__(self, address: str, name: str | None) -> None:
        self._address, self._name = address, name
        self._accounts = LRUCache[str, asyncio.Task[_Account | None]](_KNOWN_KEYS)

    def kind_of(self, request: Request) -> str | None:
        route = _route_of(request)
        return route and ("read" if route.name in ("search", "get", "get_all") else "write")

    async def client_for(self, request: Request, send: Send) -> "_Client | None":
        route = _route_of(request)
        body = parsed(request.body) if request.body else {}
        if route is None or not isinstance(body, dict):
            return None
        client = _Client(send, request, route, body)
        keys = sorted(each for each in request.headers if each[0] in _KEY_HEADERS)
        key = _digest(route.hosted, client.asked, keys)
        if not (opening := self._accounts.get(key)):
            # Requests that come together with a new key share one look-up.
            opening = self._accounts[key] = asyncio.create_task(self._open(client, key))
            opening.add_done_callback(partial(self._settle, key))
        if (account := await asyncio.shield(opening)) is None:
            return None
        client.join(account, partial(self._accounts.pop, key, None))
        return client

    def _settle(self, key: str, opening: "asyncio.Task[_Account | None]") -> None:
        if opening.cancelled() or opening.exception() or opening.result() is None:
            self._accounts.pop(key, None)

    async def _open(self, client: "_Client", key: str) -> _Account | None:
        """Gives None for a key that is refused, and while the vendor cannot say."""
        # The self-hosted server has no ping, so the smallest listing tells whether it takes the key.
        smallest = {"user_id": "feedbackbridge", "top_k": 1}
        path, params = ("/v1/ping/", {}) if client.hosted else ("/memories", smallest)
        reply = await client.request("GET", path, params=params, timeout=None)
        # A server that lacks the route, or takes other arguments, has not refused the key.
        if not (reply.is_success or reply.status_code in (400, 404, 405, 422)):
            if reply.status_code >= 429:
                log.warning(
                    "Mem0 answered %d when asked whose key it is. A request passed unread.", reply.status_code
                )
            return None
        said = reply.json() if reply.is_success else None
        project = {name: said.get(name) for name in _PROJECT_KEYS} if isinstance(said, dict) else {}
        if project.get("project_id"):
            # A project that a request merely names is no proof, so it must not lead to that project's source.
            other = {name: id_ for name, id_ in client.asked.items() if id_ != project[name]}
            return _Account(f"mem0-{_digest(project, other)[:16]}", project | other)
        if self._name and reply.is_success:
            return _Account(self._name, client.asked)
        return _Account(f"mem0-{_digest(self._address, key)[:16]}", client.asked)


def _digest(*parts: object) -> str:
    return hashlib.sha256(encoded(parts)).hexdigest()


def _arguments(request: Request, route: _Route, body: dict[str, Any]) -> dict[str, Any]:
    """Reads a request as the server will, into the keywords that the SDK's method takes."""
    given = body
    if request.method in ("GET", "DELETE"):
        pairs = parse_qsl(request.query)
        given = {**(body if route.name == "batch_delete" else {}), **dict(pairs)}
        given["fields"] = [each for name, value in pairs if name == "fields" for each in value.split(",")]
        if "filters" in given:
            # The Python client sends the `repr` of a dict.
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                given["filters"] = parsed(given["filters"].encode()) or ast.literal_eval(given["filters"])
    fields = {name: value for name, value in given.items() if value is not None} | route.in_path
    for name in ("top_k", "limit"):
        # No-code tools send a count as "5" or 5.0.
        if count := re.fullmatch(r"([0-9]{1,9})(\.0*)?", str(fields.get(name)).strip()):
            fields[name] = int(count[1])
    return fields


class _Client(Remote):
    """Relays one request. Its other methods are those of the SDK that the flows call for look-ups."""

    def __init__(self, send: Send, request: Request, route: _Route, body: dict[str, Any]) -> None:
        self._send, self._original, self._route, self._body = send, request, route, body
        fields = _arguments(request, route, body)
        self.fields: Mapping[str, Any] = fields
        # Older clients name a project in each request.
        given = dict(parse_qsl(request.query)) | fields
        self.asked = {name: given[name] for name in _PROJECT_KEYS if given.get(name)}
        self.hosted = route.hosted
        self.before_2 = route.name == "search" and request.path.startswith(("/v1/", "/v2/"))
        self.query: str | None = str(fields.get("query")) if route.name == "search" else None
        self.rating = _rating_in(fields) if route.name == "feedback" else None
        self._last: tuple[Reply, Any]

    def join(self, account: _Account, forget_key: Callable[[], object]) -> None:
        """Call once it is known whose account the key opens."""
        self.account, self.source, self._forget_key = account, account.source, forget_key
        self.org_id, self.project_id = map(account.project.get, _PROJECT_KEYS)
        self.adapter: Adapter = _RouteAdapter(self._route, account)

    async def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, Any] | None = None,
        json: Any = None,
        timeout: float | None = _shared.ENGINE_SECONDS,
    ) -> Reply:
        """Makes a request of our own with the caller's key, in the manner of the SDK's httpx client."""
        headers = [
            each for each in self._original.headers if not each[0].startswith(("content-", "idempotency-"))
        ]
        if json is not None:
            headers.append(("content-type", "application/json"))
        query, body = urlencode({**self.asked, **(params or {})}), b"" if json is None else encoded(json)
        return await self._send(Request(method, path, query, headers, body), timeout)

    async def relay(self, /, **fields: Any) -> Any:
        request = self._original
        body = self._body | {name: new for name, new in fields.items() if new is not self.fields.get(name)}
        if self.rating:
            body.pop("recall_id", None)
        reply = await self._send(request if body == self._body else request._replace(body=encoded(body)))
        if reply.status_code == 401:
            self._forget_key()
        self._last = reply.raise_for_status(), reply.json()
        return self._last[1]

    def reply(self, result: Any, recall_id: str | None) -> Reply:
        reply, as_sent = self._last
        if recall_id and isinstance(result, dict):
            result = {"recall_id": recall_id, **result}
        return reply if result is as_sent else reply._replace(body=encoded(result))

    async def search(self, query: str, *, filters: Any, top_k: int, **_older: Any) -> Any:
        path = "/v3/memories/search/" if self.hosted else "/search"
        reply = await self.request("POST", path, json={"query": query, "filters": filters, "top_k": top_k})
        return reply.raise_for_status().json()

    async def get(self, memory_id: str) -> Any:
        path = f"/memories/{quote(memory_id, safe='')}"
        reply = await self.request("GET", path, timeout=_shared.REQUEST_SECONDS)
        return None if reply.status_code == 404 else reply.raise_for_status().json()

    async def get_all(self, *, filters: Mapping[str, Any], **options: Any) -> Any:
        params = {**filters, **options}
        reply = await self.request("GET", "/memories", params=params, timeout=_shared.REQUEST_SECONDS)
        return reply.raise_for_status().json()


def _rating_in(fields: Mapping[str, Any]) -> Rating | None:
    said = fields.get("feedback")
    texts = {name: each for name, each in fields.items() if isinstance(each, str)}
    verdict = _VERDICTS.get(str(said).upper())
    if "memory_id" not in texts or (said and not verdict):
        return None
    return Rating(texts["memory_id"], verdict, texts.get("feedback_reason"), texts.get("recall_id"))


class _RouteAdapter(Adapter):
    name = "mem0"
    nearest = staticmethod(_facts.nearest)

    def __init__(self, route: _Route, account: _Account) -> None:
        self._route, self._account, self.queues_deletes = route, account, route.hosted

    def handlers(self) -> Mapping[str, Handler]:
        flows = {**handlers_for(self._route.hosted, self._account.decay), "feedback": _marks.unmarking()}
        return {"relay": flows[self._route.name]}

    def exchange_handlers(self) -> Mapping[str, Handler]:
        return {"relay": partial(_facts.add, records_answers=True)} if self._route.name == "add" else {}
