"""Supermemory 5, sync and async.

No outcome is forwarded. The SDK's `feedback.post_feedback` files a report with Supermemory's staff, and
declining or forgetting a memory removes it, which only an operator may decide.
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
    Candidate,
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

from . import _shared

__all__ = ["approve", "decline"]

_DEFAULT_COUNT = 10
_CAP = 100


def adapter_for(client: object) -> Adapter:
    require_version("supermemory", at_least=(5,), below=(6,))
    _shared.require_client(client, "Supermemory", supermemory.Supermemory, supermemory.AsyncSupermemory)
    return _Supermemory()


class _Supermemory(Adapter):
    name = "supermemory"
    clones = ("copy", "with_options")

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "search": _search,
            "profile": _profile,
            "memories.forget": _forget,
            "memories.forget_matching": _forget,
            "documents.delete": _delete_documents,
            "connectors.delete": _delete_connector,
            "namespaces.delete": _delete_namespace,
        }

    def account(self, client: Any) -> str:
        return f"{client.base_url} {client.api_key}"

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        return (yield Invoke(client.search, scope, query=query, limit=min(k, _CAP)))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        # Always with the role in front, because Supermemory fetches content that is a bare URL.
        return (yield Invoke(client.add, scope, content=_shared.transcript(messages)))


def _search(call: Call) -> Flow[Any]:
    # What the SDK's escape hatches put in the body overrides the arguments.
    extra = {
        **(call.get("extra_body") or {}),
        **((call.get("request_options") or {}).get("additional_body_parameters") or {}),
    }
    query, scope = extra.get("query", call.get("query")), str(call.get("namespace"))
    if extra.get("rerank", call.get("rerank")) == "aggregate":
        result = yield call
        yield _shared.not_reranked(
            "Supermemory's search", "rerank='aggregate' merges the results", "Use rerank='order' instead."
        )
        yield Rank(query, _read(result), scope=scope, observe=True)
        return result

    def widen(depth: int) -> Invoke:
        if "limit" not in extra:
            return call.replace(limit=depth)
        body = {"additional_body_parameters": {**extra, "limit": depth}}
        return call.replace(request_options={**(call.get("request_options") or {}), **body})

    limit = extra.get("limit", call.get("limit"))
    return (
        yield from rerank(
            call,
            query=query,
            k=_DEFAULT_COUNT if limit is None or limit is ... else limit,
            cap=_CAP,
            scope=scope,
            widen=widen,
            read=_read,
            rebuild=lambda result, shown: _shared.pick(result, "results", shown),
        )
    )


def _read(result: Any) -> list[Candidate]:
    return [
        Candidate(
            id=hit.id,
            text=hit.memory or hit.chunk or "",
            score=hit.similarity,
            invalidated=hit.memory is not None and hit.is_latest is False,
        )
        for hit in result.results
    ]


def _profile(call: Call) -> Flow[Any]:
    result = yield call
    yield _shared.not_reranked("Supermemory's profile", "it has no ranking", "Use search instead.")
    sections = [result.profile.static, result.profile.dynamic, *(result.profile.buckets or {}).values()]
    facts = {fact.id: Candidate(id=fact.id, text=fact.memory) for each in sections for fact in each or ()}
    yield Rank("", list(facts.values()), scope=str(call.get("namespace")), observe=True)
    return result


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
        found = yield Invoke(
            call.client.documents.get,
            call.get("namespace"),
            document_id,
            include="chunks,memories",
            request_options=_shared.brief_options(),
        )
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
    options = {"limit": _CAP, "request_options": _shared.brief_options()}
    for kind in ("chunks", "memories"):
        for number in itertools.count(1):
            page = yield Invoke(call.client.list, call.get("namespace"), kind, page=number, **options)
            if page.pagination.total_items > _shared.MOST_LISTED:
                raise LookupError("Too many to list.")
            ids.update(each.id for each in getattr(page, kind))
            if number >= page.pagination.total_pages:
                break
    return ids


def _delete_namespace(call: Call) -> Flow[Any]:
    yield Forget(scopes=[str(call.get("namespace"))], expected=True)
    result = yield call
    if call.get("move_to"):
        yield Warn("Outcomes do not follow memories that move to another Supermemory namespace.")
    yield Forget(scopes=[str(call.get("namespace"))])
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
