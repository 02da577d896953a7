"""Supermemory 5, sync and async.

No outcome is forwarded. The SDK's `feedback.post_feedback` files a report with Supermemory's staff, and
declining or forgetting a memory removes it, which only an operator may decide.

A search gives at most 100 results and has no paging, so withheld places can stay empty. Outcomes do not
follow a memory that moves to another namespace, and a corrected fact has no `group`, which no reply shows.
The route of `approve` and `decline`, https://supermemory.ai/docs/memory-review, is unconfirmed for version 5.
If it refuses, they raise `httpx.HTTPStatusError`.
"""

import inspect
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol
from urllib.parse import quote

import supermemory

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Flow,
    Forget,
    Handler,
    Invoke,
    Message,
    Rank,
    UnsupportedClientError,
    Warn,
    require_version,
    rerank,
)

from .. import _finished, _marks, _shared
from . import _facts
from ._items import CAP, candidate, candidate_if_item, mark

__all__ = ["approve", "decline"]

_DEFAULT_COUNT = 10
_LISTINGS = ("list", "memories.get", "documents.get")


def adapter_for(client: object) -> Adapter:
    require_version("supermemory", at_least=(5,), below=(6,))
    _shared.require_client(client, "Supermemory", supermemory.Supermemory, supermemory.AsyncSupermemory)
    return _Supermemory()


class _Supermemory(Adapter):
    name = "supermemory"
    clones = ("copy", "with_options")
    write_fact = staticmethod(_facts.write)
    nearest = staticmethod(_facts.nearest)
    memories = staticmethod(_facts.page_of)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "search": _search,
            "profile": _profile,
            **dict.fromkeys(_LISTINGS, _marks.listing(candidate_if_item, mark, scope="namespace")),
            **dict.fromkeys(("add", "documents.update"), _marks.unmarking("content")),
            "documents.batch_add": _marks.unmarking("documents"),
            "memories.forget": _forget,
            "memories.forget_matching": _forget,
            "documents.delete": _delete_documents,
            "connectors.delete": _delete_connector,
            "namespaces.delete": _delete_namespace,
        }

    def place(self, client: Any) -> str:
        return str(client.base_url)

    def account(self, client: Any) -> str:
        return f"{client.base_url} {client.api_key}"

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        return (yield Invoke(client.search, scope, query=query, limit=min(k, CAP)))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        # Always with the role in front, because Supermemory fetches content that is a bare URL.
        return _facts.add(client, scope, content=_shared.transcript(messages))


def _search(call: Call) -> Flow[Any]:
    # What the SDK's escape hatches put in the body overrides the arguments.
    extra = {
        **(call.get("extra_body") or {}),
        **((call.get("request_options") or {}).get("additional_body_parameters") or {}),
    }
    query, scope = extra.get("query", call.get("query")), str(call.get("namespace"))
    mode = extra.get("searchMode", call.get("search_mode"))
    filing = _facts.filing(scope, extra.get("filter", call.get("filter")), mode)
    if extra.get("rerank", call.get("rerank")) == "aggregate":
        return (yield from _aggregate(call, query, filing))

    def widen(depth: int) -> Invoke:
        if "limit" not in extra:
            return call.replace(limit=depth)
        body = {"additional_body_parameters": {**extra, "limit": depth}}
        return call.replace(request_options={**(call.get("request_options") or {}), **body})

    limit = extra.get("limit", call.get("limit"))
    result = yield from rerank(
        call,
        query=query,
        k=_DEFAULT_COUNT if limit is None or limit is ... else limit,
        cap=CAP,
        scope=scope,
        context=lambda _: filing,
        widen=widen,
        read=lambda result: [candidate(hit) for hit in result.results],
        mark=_marks.in_list("results", mark),
        rebuild=lambda result, shown: _shared.pick(result, "results", shown),
    )
    if not any(hit.included for hit in result.results):
        return result
    # Related memories hang on the hits, which are marked already.
    included = yield from _marks.listed(
        [hit.included for hit in result.results], candidate_if_item, mark, scope
    )
    hits = [
        hit.model_copy(update={"included": new}) for hit, new in zip(result.results, included, strict=True)
    ]
    return result.model_copy(update={"results": hits})


def _aggregate(call: Call, query: str, filing: Mapping[str, Any]) -> Flow[Any]:
    result, scope = (yield call), str(call.get("namespace"))
    yield _shared.only_cleaned("Supermemory's search with rerank='aggregate'", "rerank='order'")
    found = [candidate(hit) for hit in result.results]
    hits = yield from _marks.kept(result.results, found, mark, scope)
    yield Rank(query, [found[n] for n in hits], scope=scope, observe=True, context=filing)
    for n, hit in hits.items():
        # A merged text has an id of its own, and may quote a withheld memory.
        if hit is result.results[n] and hit.memory:
            text, _ = yield from _finished.cleaned(hit.memory, scope)
            hits[n] = hit.model_copy(update={"memory": text})
    return result.model_copy(update={"results": list(hits.values())})


def _profile(call: Call) -> Flow[Any]:
    result, scope = (yield call), str(call.get("namespace"))
    yield _shared.only_cleaned("Supermemory's profile", "search")
    profile = result.profile
    sections = [profile.static, profile.dynamic, *(profile.buckets or {}).values()]
    facts = list({fact.id: fact for section in sections for fact in section or ()}.values())
    shown = yield from _marks.kept(facts, [candidate(fact) for fact in facts], mark, scope)
    filing = _facts.filing(scope, call.get("filter"), None)
    yield Rank("", [candidate(facts[n]) for n in shown], scope=scope, observe=True, context=filing)
    by_id = {fact.id: fact for fact in shown.values()}

    def cleaned(section: Sequence[Any] | None) -> Any:
        return section and [by_id[fact.id] for fact in section if fact.id in by_id]

    buckets = profile.buckets and {name: cleaned(section) for name, section in profile.buckets.items()}
    changes = {"static": cleaned(profile.static), "dynamic": cleaned(profile.dynamic), "buckets": buckets}
    return result.model_copy(update={"profile": profile.model_copy(update=changes)})


def _forget(call: Call) -> Flow[Any]:
    result = yield call
    if not call.get("dry_run"):
        yield Forget(memory_ids=[match.id for match in result.matches])
    return result


def _delete_documents(call: Call) -> Flow[Any]:
    # Searches return a document's chunks and memories under ids of their own, so the vendor is asked.
    ids = given if isinstance(given := call.get("ids"), list | tuple) else ()
    parts: dict[str, list[str]] = {}
    for id_ in ids:
        if (found := (yield from _shared.attempt(_parts_of(call, id_)))) is None:
            # Each further document might cost the caller another timeout.
            break
        parts[id_] = found
    yield Forget([part for each in parts.values() for part in each], expected=True)
    result = yield call
    deleted = set(ids) - {error.id for error in result.errors or ()}
    if deleted - set(parts):
        yield _shared.not_listed("Supermemory")
    yield Forget(memory_ids=[part for id_ in deleted for part in parts.get(id_, ())])
    return result


def _parts_of(call: Call, document_id: str) -> Flow[list[str]]:
    try:
        get, namespace = call.client.documents.get, call.get("namespace")
        found = yield _shared.brief(get, namespace, document_id, include="chunks,memories")
    except supermemory.NotFoundError:
        return []
    return [part.id for part in [*(found.chunks or ()), *(found.memories or ())]]


def _delete_connector(call: Call) -> Flow[Any]:
    """Its imported documents go too. Nothing says which they are, so the namespace is listed twice."""
    if call.get("delete_documents") is False:
        return (yield call)
    before = yield from _shared.attempt(_contents(call))
    result = yield call
    after = (yield from _shared.attempt(_contents(call))) if before else before
    gone = set() if before is None or after is None else before - after
    # If all is still there, Supermemory may be deleting in the background.
    if not gone and before != set():
        yield _shared.not_listed("Supermemory")
    yield Forget(memory_ids=sorted(gone))
    return result


def _contents(call: Call) -> Flow[set[str]]:
    ids: set[str] = set()
    for kind in ("chunks", "memories"):
        for number in itertools.count(1):
            page = yield _shared.brief(call.client.list, call.get("namespace"), kind, page=number, limit=CAP)
            if page.pagination.total_items > _shared.MOST_LISTED:
                raise LookupError("Too many to list.")
            ids.update(each.id for each in getattr(page, kind))
            if number >= page.pagination.total_pages:
                break
    return ids


def _delete_namespace(call: Call) -> Flow[Any]:
    result = yield from _shared.deleting(call, "Supermemory", Forget(scopes=[str(call.get("namespace"))]))
    if call.get("move_to"):
        yield Warn("Outcomes do not follow memories that move to another Supermemory namespace.")
    return result


class _QueueItem(Protocol):
    @property
    def scope(self) -> str: ...
    @property
    def memory_id(self) -> str | None: ...


def approve(client: Any, item: _QueueItem) -> Any:
    """Makes an inferred fact from the review queue a stated one, and gives "release" for the queue's hook.

    Gives None, and changes nothing, unless the item is an inferred fact. Awaitable if the client is async.
    """
    return _run(client, _review(client, item, "approve"))


def decline(client: Any, item: _QueueItem) -> Any:
    """Like `approve`, but Supermemory removes the inferred fact from search, and it gives "done"."""
    return _run(client, _review(client, item, "decline"))


async def _review(client: Any, item: _QueueItem, action: str) -> Literal["release", "done"] | None:
    if not item.memory_id or not item.scope:
        return None
    try:
        memory = await _settled(client.memories.get(item.scope, item.memory_id))
    except supermemory.NotFoundError:
        return None
    if not memory.is_inference:
        return None
    # The SDK has no method for this route, so the request goes through its transport.
    path = f"v3/container-tags/{quote(item.scope, safe='')}/inferred/{quote(item.memory_id, safe='')}/review"
    request = client._client_wrapper.httpx_client.request
    answer = request(path, method="POST", json={"action": action}, request_options={"max_retries": 0})
    (await _settled(answer)).raise_for_status()
    return "release" if action == "approve" else "done"


async def _settled(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


def _run(client: Any, coroutine: Any) -> Any:
    if isinstance(client, supermemory.AsyncSupermemory):
        return coroutine
    # With a sync client the coroutine never suspends, so one step finishes it, even inside an event loop.
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return finished.value
    raise UnsupportedClientError("Pass a Supermemory or an AsyncSupermemory, bare or wrapped.")
