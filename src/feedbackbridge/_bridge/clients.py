"""Wraps a client, and searches or writes through any wrapped one in the same words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .._model.records import new_id
from .._model.validation import check_count, check_id, quote
from .._model.values import Candidate, Id, Recall
from .._reading.messages import as_text
from .._runtime.flows import Work
from .._search.intercept import writes
from .._search.intercept.discovery import find_adapter
from .._search.intercept.interception import Interceptor
from .._search.intercept.proxy import Proxy, interceptor_of
from .._turns.turns import Caller
from ..adapter import Adapter, Exchange, Message, Stored
from ..errors import InvalidInputError, UnsupportedClientError
from .parts import Parts


def wrap(parts: Parts, client: Any, name: str | None, adapter: Adapter | None) -> Any:
    if isinstance(earlier := interceptor_of(client), Interceptor):
        client, adapter, name = earlier.client, adapter or earlier.adapter, name or earlier.name
    adapter = adapter or find_adapter(client)
    if not isinstance(adapter, Adapter):
        raise InvalidInputError(f"adapter must be an instance of Adapter, not {quote(adapter)}.")
    return Interceptor(
        client=client,
        adapter=adapter,
        name=None if name is None else check_id("name", name),
        stores=parts.stores,
        service=parts.searches,
        forwarder=parts.forwarder,
        exchanges=parts.exchanges,
        warned=parts.warned,
        caps=parts.caps,
    ).proxy()


def wrapping_of(parts: Parts, client: object) -> Interceptor:
    wrapping = interceptor_of(client)
    if not isinstance(wrapping, Interceptor) or wrapping.service is not parts.searches:
        raise UnsupportedClientError(
            f"This {type(client).__name__} is not wrapped by this bridge. Pass bridge.wrap(client)."
        )
    return wrapping


def search(parts: Parts, client: object, query: str, scope: Id, k: int, under: str | None) -> Work[Recall]:
    adapter = wrapping_of(parts, client).adapter
    if (k := check_count("k", k)) == 0:
        raise InvalidInputError("k must be 1 or more.")
    if not isinstance(query, str):
        raise InvalidInputError(f"The query must be a string, not {type(query).__name__}.")
    name = check_id("The scope", scope)
    if under:
        result = yield from adapter.search_under(client, query, under, name, k)
    else:
        result = yield from adapter.search(client, query, name, k)
    recall = parts.results.get(result) or Recall(new_id("rc"), [])
    if len(parts.ledger.pending):  # a sync client has left its record to the background
        yield partial(parts.recorder.wait_for, [recall.id])
    return recall


def remember(parts: Parts, client: object, content: str | Sequence[Message], scope: Id) -> Work[None]:
    messages = [{"role": "user", "content": content}] if isinstance(content, str) else content
    plain = as_text(messages)
    wrapping, scope = wrapping_of(parts, client), check_id("The scope", scope)
    if plain:
        # The exchange is recorded below, whatever form the vendor gives the messages.
        unheard = Proxy(wrapping.client, replace(wrapping, exchanges=None))
        yield from wrapping.adapter.remember(unheard, plain, scope)
    caller, searched = Caller.here(parts.recorder), wrapping.adapter.searched_scope(scope)
    if said := [each["content"] for each in plain if each["role"] == "user"]:
        stored = Stored([Candidate("remembered", said[-1])], searched)
        yield partial(writes.note_restated, wrapping, stored, caller)
    if parts.exchanges:
        exchange = Exchange(messages, searched)
        yield caller.budget.spend_on(partial(writes.record_exchange, wrapping, exchange, caller))
