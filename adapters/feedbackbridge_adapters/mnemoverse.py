"""Mnemoverse 0.5: `MnemoClient` and `AsyncMnemoClient`."""

from collections.abc import Mapping, Sequence
from typing import Any

import mnemoverse

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Candidate,
    Delivery,
    Failure,
    Flow,
    Handler,
    Invoke,
    Message,
    Rank,
    Route,
    require_version,
    rerank,
)

from . import _shared

__all__: list[str] = []

_DEFAULT_COUNT = 10
_CAP = 500
_MAX_QUERY = 5_000
_MAX_CONTENT = 10_000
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


def adapter_for(client: object) -> Adapter:
    require_version("mnemoverse", at_least=(0, 5), below=(1,))
    _shared.require_client(client, "Mnemoverse", mnemoverse.MnemoClient, mnemoverse.AsyncMnemoClient)
    return _Mnemoverse()


class NothingUpdatedError(mnemoverse.MnemoError):
    """The vendor answered, but counted no memory, so its ranking cannot be relied on to read the rating."""


class _Mnemoverse(Adapter):
    name = "mnemoverse"

    def handlers(self) -> Mapping[str, Handler]:
        return {"read": _read}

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

    def forward(self, client: Any, delivery: Delivery) -> Flow[None]:
        yield Invoke(_rate, _settings(client), delivery)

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


def _rate(settings: Mapping[str, Any], delivery: Delivery) -> None:
    # The caller's client would repeat the rating on a 5xx, and our failures would open the circuit breaker
    # that guards its reads.
    with mnemoverse.MnemoClient(**settings, max_retries=0) as client:
        answer = client.feedback(
            [str(delivery.memory_id)],
            delivery.value,
            query_concepts=delivery.context.get("query_concepts"),
            domain=delivery.scope or "general",
        )
    if not answer.updated_count:
        raise NothingUpdatedError("No memory was updated.", status=200)


def _read(call: Call) -> Flow[Any]:
    query, domain = call.get("query"), call.get("domain") or None

    def read(result: Any) -> list[Candidate]:
        return [_candidate(item, domain) for item in result.items]

    if call.get("order_by") == "recency":
        result = yield call
        yield _shared.not_reranked("Mnemoverse's read", "it is in date order", "Leave out `order_by`.")
        yield Rank(query, read(result), scope=domain, observe=True, route=_ROUTE, context=_context(result))
        return result
    return (
        yield from rerank(
            call,
            query=query,
            k=call.get("top_k", _DEFAULT_COUNT),
            cap=_CAP,
            scope=domain,
            route=_ROUTE,
            context=_context,
            widen=lambda depth: call.replace(top_k=depth),
            read=read,
            rebuild=lambda result, shown: _shared.pick(result, "items", shown),
        )
    )


def _context(result: Any) -> dict[str, Any]:
    return {"query_concepts": result.query_concepts}


def _candidate(item: Any, domain: str | None) -> Candidate:
    return Candidate(
        id=str(item.atom_id),
        text=item.content,
        score=item.relevance,
        # A shared room's memory can be rated only under the room's name.
        owner=domain if domain and domain.startswith("xroom:") else item.domain,
        invalidated=item.superseded_by is not None,
    )
