"""Mnemoverse 0.5: `MnemoClient` and `AsyncMnemoClient`.

Associations can exceed `top_k`, but a re-ranked read gives at most that many. The wider read may bring other
associations, and change what `diversity` picks. A correction does not pass `supersedes`, since no retraction
could undo it. Ratings go without their reason.

The stand-in of the tests assumes how ratings move `relevance`, and how shared rooms are rated.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import mnemoverse

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Candidate,
    Check,
    Delivery,
    Fact,
    Failure,
    Flow,
    Handler,
    Invoke,
    Listing,
    Message,
    Rank,
    Route,
    Stored,
    Warn,
    WriteRefusedError,
    Written,
    require_version,
    rerank,
)

from . import _marks, _shared
from ._filing import inherited, moment

__all__: list[str] = []

_DEFAULT_COUNT = 10
_CAP = 500
_MAX_QUERY = 5_000
_MAX_CONTENT = 10_000
_PAGE_SIZE = 100
_DECLINED = "Mnemoverse declined to store a text, most likely because it is too like one that it has."
# Ratings add up, carry no idempotency key, and cannot be taken back.
_ROUTE = Route(
    name="feedback",
    rates="memory",
    overwrites=False,
    idempotent=False,
    retractable=False,
    moves_ranking=True,
    texts=("query_concepts",),
)
_mark = _marks.on_field("content")


def adapter_for(client: object) -> Adapter:
    require_version("mnemoverse", at_least=(0, 5), below=(1,))
    _shared.require_client(client, "Mnemoverse", mnemoverse.MnemoClient, mnemoverse.AsyncMnemoClient)
    return _Mnemoverse()


class NothingUpdatedError(mnemoverse.MnemoError):
    """The vendor answered, but counted no memory, so its ranking cannot be relied on to read the rating."""


class _Mnemoverse(Adapter):
    name = "mnemoverse"

    def handlers(self) -> Mapping[str, Handler]:
        write, batch = _marks.unmarking("content", stores=_stored), _marks.unmarking("items", stores=_stored)
        return {"read": _read, "recent": _recent, "write": write, "write_batch": batch}

    def place(self, client: Any) -> str:
        return str(_settings(client)["base_url"])

    def account(self, client: Any) -> str:
        # The SDK offers no account id, so the key has to tell accounts apart.
        settings = _settings(client)
        return f"{settings['base_url']} {settings['api_key']}"

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        options = {"domain": scope, "top_k": min(k, _CAP), "include_associations": False}
        return (yield Invoke(client.read, query[:_MAX_QUERY], **options))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        for message in messages:
            for piece in _shared.pieces(message["content"], _MAX_CONTENT):
                yield Invoke(client.write, piece, domain=scope)

    def write_fact(self, client: Any, fact: Fact) -> Flow[Written]:
        """Without `supersedes`, which would hide the old memory in a way that no retraction can undo."""
        labels = dict(fact.context.get("filters") or {})
        if fact.like and fact.replaces:
            # The SDK cannot fetch a memory by its id, but a correction is worded much like it.
            near = yield from _near(client, fact, _PAGE_SIZE)
            if old := next((item for item in near if str(item.atom_id) == fact.like), None):
                labels["metadata"] = inherited(old.metadata, old.content, fact.text)
        for piece in _shared.pieces(fact.text, _MAX_CONTENT):
            reply = yield Invoke(_once, client, "write", piece, domain=fact.scope or "general", **labels)
            if not reply.stored:
                raise WriteRefusedError(_DECLINED)
        return Written(reply.atom_id and str(reply.atom_id))

    def nearest(self, client: Any, fact: Fact, k: int) -> Flow[Sequence[Candidate]]:
        return [_candidate(item, fact.scope) for item in (yield from _near(client, fact, k))]

    def memories(self, client: Any, scope: str, cursor: Any) -> Flow[Listing]:
        page = yield Invoke(client.recent, domain=scope, limit=_PAGE_SIZE, cursor=cursor)
        return Listing([_candidate(item, scope) for item in page.items], page.next_cursor or None)

    def forward(self, client: Any, delivery: Delivery) -> Flow[None]:
        concepts, domain = delivery.context.get("query_concepts"), delivery.scope or "general"
        rating = [str(delivery.memory_id)], delivery.value
        answer = yield Invoke(_once, client, "feedback", *rating, query_concepts=concepts, domain=domain)
        if not answer.updated_count:
            raise NothingUpdatedError("No memory was updated.", status=200)

    def failure(self, error: Exception) -> Failure | None:
        if isinstance(error, mnemoverse.MnemoRateLimitError):
            return Failure(429, error.retry_after)
        # The SDK trips over a 429 whose Retry-After is a date.
        if type(error) is ValueError and str(error).endswith(" GMT'"):
            return Failure(429)
        return None


def _settings(client: Any) -> dict[str, Any]:
    inner = getattr(client, "_async_client", client)
    return {"api_key": inner._api_key, "base_url": inner._base_url, "timeout": inner._timeout}


def _once(client: Any, method: str, *args: Any, **kwargs: Any) -> Any:
    # The caller's client would repeat the request on a 5xx, and our failures would open the circuit breaker
    # that guards its reads.
    with mnemoverse.MnemoClient(**_settings(client), max_retries=0) as own:
        return getattr(own, method)(*args, **kwargs)


def _near(client: Any, fact: Fact, k: int) -> Flow[list[Any]]:
    options = {"domain": fact.scope or "general", "top_k": min(k, _CAP), "include_associations": False}
    return list((yield Invoke(client.read, fact.text[:_MAX_QUERY], **options, min_relevance=0.0)).items)


def _stored(call: Call, result: Any) -> Iterator[Stored | Warn]:
    items = call.get("items")
    for reply in result.results if items is not None else [result]:
        sent = items[reply.index] if items else call.kwargs | {"content": call.get("content")}
        if not reply.stored:
            yield Warn(_DECLINED)
        elif reply.atom_id:
            fact = Candidate(str(reply.atom_id), sent["content"], created_at=datetime.now(UTC))
            yield Stored([fact], sent.get("domain") or "general")


def _recent(call: Call) -> Flow[Any]:
    result = yield call
    standing = yield Check([_candidate(item, call.get("domain")) for item in result.items])
    return _marks.in_list("items", _mark)(result, standing.marks)


def _read(call: Call) -> Flow[Any]:
    query, domain = call.get("query"), call.get("domain") or None

    def read(result: Any) -> list[Candidate]:
        return [_candidate(item, domain) for item in result.items]

    def context(result: Any) -> dict[str, Any]:
        exact = {"filters": {"fingerprint": call.get("fingerprint")}} if call.get("fingerprint") else {}
        return {"query_concepts": result.query_concepts, **exact}

    if call.get("order_by") == "recency":
        result = yield call
        found = read(result)
        items = yield from _marks.kept(result.items, found, _mark, domain)
        shown = [found[n] for n in items]
        yield Rank(query, shown, scope=domain, observe=True, route=_ROUTE, context=context(result))
        return result.model_copy(update={"items": list(items.values())})
    return (
        yield from rerank(
            call,
            query=query,
            k=call.get("top_k", _DEFAULT_COUNT),
            # From 200 on, Mnemoverse ignores `diversity`.
            cap=199 if call.get("diversity") else _CAP,
            scope=domain,
            route=_ROUTE,
            context=context,
            widen=lambda depth: call.replace(top_k=depth),
            read=read,
            mark=_marks.in_list("items", _mark),
            rebuild=lambda result, shown: _shared.pick(result, "items", shown),
        )
    )


def _candidate(item: Any, domain: str | None) -> Candidate:
    return Candidate(
        id=str(item.atom_id),
        text=item.content,
        score=getattr(item, "relevance", None),
        # A shared room's memory can be rated only under the room's name.
        owner=domain if domain and domain.startswith("xroom:") else item.domain,
        invalidated=item.superseded_by is not None,
        created_at=moment(item.created_at),
    )
