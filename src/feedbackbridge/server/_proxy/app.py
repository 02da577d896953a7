"""Serves each request: through a wrapped client if the bridge follows its route, and otherwise as it is."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import AsyncIterator, Collection
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from typing import Any
from urllib.parse import unquote

import aiohttp
from starlette import requests
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from feedbackbridge import Bridge

from ..._wire import Client, Headers, Rating, Reply, Request, StatusError, VendorApi, encoded
from ...bridge import parts_of
from ...insights import _showings as showings
from ...integrations._failures import logged
from .._errors import RefusalError
from .._http import MAX_BODY, check_values, with_bounded_body
from .upstream import Line, ProxyError, Upstream, check_path, end_to_end

USER, TURN, RECALL, OUTCOME = (f"feedbackbridge-{name}" for name in ("user", "turn", "recall", "outcome"))
READ_SECONDS = 20.0
OTHER_SECONDS = 120.0
"""A self-hosted server answers a write only once its language model has."""

ANONYMOUS = "(anonymous)"
"""All who rate a shared memory without a name count as one person, so no number of calls can hide it."""

_NOT_PASSED_ON = {"host", "content-length", "expect", USER, TURN, RECALL}
_LONGEST_NAME = 400
_LONGEST_REASON = 20_000
_OUTCOME_SECONDS = 3.0
_SAME_QUESTION_SECONDS = 600


class Proxy:
    """An ASGI application. It closes the bridge when it stops.

    Args:
        bridge: Ranks and records.
        upstream: Where every request goes.
        vendor: The adapter whose API the upstream speaks.
        name: The source for an upstream that has one account, whatever the key.
        shared: Scopes that look like one user's, but that many people read.
        timeout: The seconds that any caller waits for the upstream, in place of the defaults.
    """

    def __init__(
        self,
        bridge: Bridge,
        upstream: Upstream,
        *,
        vendor: str = "mem0",
        name: str | None = None,
        shared: Collection[str] = (),
        timeout: float | None = None,
    ) -> None:
        self._bridge, self._parts = bridge, parts_of(bridge)
        self._parts.ledger.pending.defers_all = True
        self._upstream, self._timeout = upstream, timeout
        self._api: VendorApi = import_module(f"feedbackbridge_adapters.{vendor}._http").Api(
            upstream.address, name
        )
        self._shared = set(shared)
        self._salt = secrets.token_bytes(16)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await receive()
            async with self._upstream.connected(), self._bridge:
                await send({"type": "lifespan.startup.complete"})
                await receive()
            await send({"type": "lifespan.shutdown.complete"})
            return
        response = _own_error(500, "internal_error", "The proxy failed. Its log has the cause.")
        with logged("Could not serve a request"):  # with no traceback, which could quote a header
            try:
                response = await self._respond(scope, receive)
            except (ProxyError, RefusalError) as error:
                response = _own_error(error.status, error.code, str(error))
        # Returning early makes the server cut the connection, which is how the caller learns of it.
        with suppress(aiohttp.ClientError, TimeoutError):
            await response(scope, receive, send)

    async def _respond(self, scope: Scope, receive: Receive) -> Response:
        path = scope["raw_path"].decode("latin-1")
        if path == "/healthz" and scope["method"] in ("GET", "HEAD"):
            return Response(encoded({"status": "ok"}), media_type="application/json")
        check_path(path)
        body = await (await with_bounded_body(requests.Request(scope, receive), MAX_BODY)).body()
        headers = end_to_end(scope["headers"], "utf-8")
        passed_on = [each for each in headers if each[0] not in _NOT_PASSED_ON]
        request = Request(scope["method"], path, scope["query_string"].decode("latin-1"), passed_on, body)
        kind = self._api.kind_of(request)
        line = Line(self._upstream, self._timeout or (READ_SECONDS if kind == "read" else OTHER_SECONDS))
        try:
            if kind:
                check_values(body)
                names = _names_in(headers)
                if client := await self._api.client_for(request, line):
                    reply = await self._follow(client, names)
                    return _with_headers(Response(reply.body, reply.status_code), reply.headers)
            return await self._pass_through(request, line.left)
        finally:
            line.hang_up()

    async def _pass_through(self, request: Request, seconds: float) -> Response:
        response, headers = await self._upstream.open(request, seconds)

        async def chunks() -> AsyncIterator[bytes]:
            async with response:
                async for chunk in response.content.iter_any():
                    yield chunk

        return _with_headers(StreamingResponse(chunks(), response.status), headers)

    async def _follow(self, client: Client, names: dict[str, str]) -> Reply:
        # Accounts may use the same turn ids.
        user, turn_id = names.get(USER), names.get(TURN) and f"{client.source}:{names[TURN]}"
        wrapped = self._bridge.wrap(client, name=client.source, adapter=client.adapter)
        try:
            with self._turn(client, turn_id, user):
                result = await wrapped.relay(**client.fields)
        except StatusError as error:
            return error.response
        recall = self._parts.results.get(result)
        recall_id = recall.id if recall and client.query is not None else None
        reply, ours = client.reply(result, recall_id), {RECALL: recall_id}
        if rating := client.rating:
            rating = rating._replace(recall_id=rating.recall_id or names.get(RECALL))
            ours[OUTCOME] = await self._store(rating, client.source, user, turn_id)
        return reply._replace(headers=[*reply.headers, *((name, id_) for name, id_ in ours.items() if id_)])

    def _turn(self, client: Client, turn_id: str | None, user: str | None) -> AbstractContextManager[Any]:
        if not (turn_id or user):
            return nullcontext()
        # With no id, a user's searches for one question are one turn, so that one answer covers them all.
        question = encoded([client.source, user, client.query, time.time() // _SAME_QUESTION_SECONDS])
        made_up = hashlib.blake2b(question, key=self._salt, digest_size=12).hexdigest()
        return self._parts.servers_turn(turn_id or made_up, user, if_searched=True)

    async def _store(self, rating: Rating, source: str, user: str | None, turn_id: str | None) -> str | None:
        """The vendor has taken the rating, so the caller is neither failed nor kept long for our copy."""

        def store() -> str | None:
            with logged("Could not store a rating"):
                return self._rate(rating, source, user, turn_id)
            return None

        storing = asyncio.ensure_future(self._parts.workers.run(store))
        await asyncio.wait([storing], timeout=_OUTCOME_SECONDS)
        return storing.result() if storing.done() else None

    def _rate(self, rating: Rating, source: str, user: str | None, turn_id: str | None) -> str | None:
        """Makes an outcome of a vendor's own feedback call, which names a memory but no search and no person.

        Gives the outcome's id, or None if there is none: no search in `source` showed the memory.
        """
        memory_id = rating.memory_id
        showing = showings.newest(self._bridge, source, memory_id, rating.recall_id, turn_id, user)
        if showing is None:
            return None
        # Unless the call says which search it means, the newest may well be another person's.
        is_tied = bool(rating.recall_id or turn_id)
        rater = user or (showing.user if is_tied else None) or self._owner(showing)
        if rater is None or rater in self._shared:
            rater = ANONYMOUS
        # The vendor keeps one rating for a memory, so a change of mind ends what the earlier one withheld.
        ended = {None: ("helpful", "unhelpful", "wrong"), "helpful": ("wrong",)}.get(rating.verdict, ())
        for outcome_id in showings.ratings_by(self._bridge, source, memory_id, rater, ended):
            self._bridge.retract(outcome_id)
        if rating.verdict is None:
            return None
        reason = rating.reason[:_LONGEST_REASON] if rating.reason else None
        return self._bridge.outcome(
            showing.recall_id, rating.verdict, memory_ids=[memory_id], rater=rater, reason=reason
        ).id

    def _owner(self, showing: showings.Showing) -> str | None:
        """Gives the user whose own memory it is, who is the only one to have been shown it."""
        users = self._api.users_among(showing.scopes, showing.context) - self._shared
        return showing.scope if users == {showing.scope} and not showing.seen_by_others else None


def _names_in(headers: Headers) -> dict[str, str]:
    """Reads our own headers. They are percent-decoded, since many clients can send only ASCII."""
    names = {name: unquote(value).strip() for name, value in headers if name in (USER, TURN, RECALL)}
    for name, value in names.items():
        if len(value) > _LONGEST_NAME or any(each < " " for each in value):
            message = f"The header {name} takes up to {_LONGEST_NAME} characters, and no control character."
            raise ProxyError(400, "invalid_input", message)
    return {name: value for name, value in names.items() if value}


def _with_headers(response: Response, headers: Headers) -> Response:
    response.raw_headers += [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
    return response


def _own_error(status: int, code: str, message: str) -> Response:
    body = encoded({"detail": f"feedbackbridge proxy: {message}", "code": code})
    return Response(body, status, media_type="application/json")
