"""Writes a corrected fact with the metadata of what it replaces, and lists a namespace."""

import re
from collections.abc import Mapping
from typing import Any

import supermemory

from feedbackbridge.adapter import Candidate, Fact, Flow, Invoke, Listing, WriteRefusedError, Written

from .. import _shared
from .._filing import context_for, inherited, search_context
from ._items import CAP, candidate

_LONGEST_MEMORY = 10_000
_SATISFIED_BY_OPERAND = ("eq", "contains", "gte", "lte")
_NO_SUCH_ROUTE = (404, 405, 410)
_ADDRESS = re.compile(r"\s*(?:\w+://|www\.)")
_REFUSED = "Supermemory answered, but did not store the fact."


def filing(namespace: str, given_filter: Any, mode: Any) -> dict[str, Any]:
    return search_context(namespace, filters=_passing(given_filter), chunks=mode == "chunks")


def write(client: Any, fact: Fact) -> Flow[Written]:
    context = context_for(fact)
    metadata = passing = context.get("filters") or {}
    if fact.like and fact.replaces and (old := (yield from _replaced(client, fact))):
        own = {key: value for key, value in (old.metadata or {}).items() if not key.startswith("sm_")}
        metadata = passing | inherited(own, candidate(old).text, fact.text, filtered=passing)
    labels = {"metadata": metadata} if metadata else {}
    if not context.get("chunks") and len(fact.text) <= _LONGEST_MEMORY:
        # The one route that stores a memory word for word. The SDK has no method for it.
        body = {"containerTag": fact.scope, "memories": [{"content": fact.text, **labels}]}
        request = client._client_wrapper.httpx_client.request
        response = yield Invoke(
            request, "v4/memories", method="POST", json=body, request_options=_shared.ONCE
        )
        if response.status_code not in _NO_SUCH_ROUTE:
            if not (made := response.raise_for_status().json().get("memories")):
                raise WriteRefusedError(_REFUSED)
            return Written(made[0].get("id"))
    how = {"task_type": "superrag"} if context.get("chunks") else {"dreaming": "instant"}
    # Supermemory fetches content that is an address.
    content = f"Link: {fact.text}" if _ADDRESS.match(fact.text) else fact.text
    yield from add(client, fact.scope, content=content, **how, **labels)
    return Written(queued=True)


def add(client: Any, namespace: str, **arguments: Any) -> Flow[Any]:
    """Adds a document, once: a retry has no idempotency key, and under a document's id it would append."""
    document = yield Invoke(client.add, namespace, **arguments, request_options=_shared.ONCE)
    if document.status == "failed":
        raise WriteRefusedError(_REFUSED)
    return document


def nearest(client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
    passing = context_for(fact).get("filters") or {}
    hits = yield from _search(client, fact, limit=min(k, CAP))
    return [candidate(hit) for hit in hits if passing.items() <= (hit.metadata or {}).items()]


def page_of(client: Any, scope: str, cursor: tuple[str, int] | None) -> Flow[Listing]:
    """A search returns both memories and chunks, so both are listed."""
    kind, number = cursor or ("memories", 1)
    page = yield Invoke(client.list, scope, kind, page=number, limit=CAP)
    following = ("chunks", 1) if kind == "memories" else None
    more = number < page.pagination.total_pages
    return Listing(
        [candidate(each) for each in getattr(page, kind)], (kind, number + 1) if more else following
    )


def _replaced(client: Any, fact: Fact) -> Flow[Any]:
    try:
        return (yield _shared.brief(client.memories.get, fact.scope, fact.like))
    except supermemory.NotFoundError:
        # A chunk cannot be fetched by its id, but a correction is worded much like it.
        hits = yield from _search(client, fact, limit=CAP, search_mode="chunks", threshold=0)
        return next((hit for hit in hits if hit.id == fact.like), None)


def _search(client: Any, fact: Fact, **options: Any) -> Flow[list[Any]]:
    found = yield _shared.brief(client.search, fact.scope, query=fact.text, **options)
    return list(found.results)


def _passing(expression: Any) -> dict[str, Any]:
    """Metadata that passes a filter, as far as that names values."""
    given = expression if isinstance(expression, Mapping) else getattr(expression, "__dict__", {})
    operator = given.get("operator")
    if operator in ("and", "or"):
        parts = list(filter(None, map(_passing, given.get("operands") or ())))
        return {
            key: value for part in parts[: 1 if operator == "or" else None] for key, value in part.items()
        }
    if operator == "arrayContains":
        return {given["field"]: [given["value"]]}
    return {given["field"]: given["value"]} if operator in _SATISFIED_BY_OPERAND else {}
