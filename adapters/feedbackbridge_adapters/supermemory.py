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
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol
from urllib.parse import quote

import supermemory

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Candidate,
    Fact,
    Flow,
    Forget,
    Handler,
    Invoke,
    Listing,
    Message,
    Rank,
    UnsupportedClientError,
    Warn,
    WriteRefusedError,
    Written,
    require_version,
    rerank,
)

from . import _finished, _marks, _shared
from ._filing import context_for, inherited, moment, search_context

__all__ = ["approve", "decline"]

_DEFAULT_COUNT = 10
_LISTINGS = ("list", "memories.get", "documents.get")
_LONGEST_MEMORY = 10_000
_SATISFIED_BY_OPERAND = ("eq", "contains", "gte", "lte")
_NO_SUCH_ROUTE = (404, 405, 410)
_ADDRESS = re.compile(r"\s*(?:\w+://|www\.)")
_REFUSED = "Supermemory answered, but did not store the fact."
_CAP = 100
"""The most items in one reply."""

_mark = _marks.on_field("memory", "chunk", "content")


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
            **dict.fromkeys(_LISTINGS, _marks.listing(_candidate_if_item, _mark, scope="namespace")),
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
        return (yield Invoke(client.search, scope, query=query, limit=min(k, _CAP)))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        # Always with the role in front, because Supermemory fetches content that is a bare URL.
        return _add(client, scope, content=_shared.transcript(messages))

    def write_fact(self, client: Any, fact: Fact) -> Flow[Written]:
        context = context_for(fact)
        metadata = passing = context.get("filters") or {}
        if fact.like and fact.replaces and (old := (yield from _replaced(client, fact))):
            own = {key: value for key, value in (old.metadata or {}).items() if not key.startswith("sm_")}
            metadata = passing | inherited(own, _candidate(old).text, fact.text, filtered=passing)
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
        yield from _add(client, fact.scope, content=content, **how, **labels)
        return Written(queued=True)

    def nearest(self, client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
        passing = context_for(fact).get("filters") or {}
        hits = (yield _shared.brief(client.search, fact.scope, query=fact.text, limit=min(k, _CAP))).results
        return [_candidate(hit) for hit in hits if passing.items() <= (hit.metadata or {}).items()]

    def memories(self, client: Any, scope: str, cursor: tuple[str, int] | None) -> Flow[Listing]:
        """A search returns both memories and chunks, so both are listed."""
        kind, number = cursor or ("memories", 1)
        page = yield Invoke(client.list, scope, kind, page=number, limit=_CAP)
        following = ("chunks", 1) if kind == "memories" else None
        more = number < page.pagination.total_pages
        return Listing(
            [_candidate(each) for each in getattr(page, kind)], (kind, number + 1) if more else following
        )


def _search(call: Call) -> Flow[Any]:
    # What the SDK's escape hatches put in the body overrides the arguments.
    extra = {
        **(call.get("extra_body") or {}),
        **((call.get("request_options") or {}).get("additional_body_parameters") or {}),
    }
    query, scope = extra.get("query", call.get("query")), str(call.get("namespace"))
    mode = extra.get("searchMode", call.get("search_mode"))
    passing = _passing(extra.get("filter", call.get("filter")))
    filing = search_context(scope, filters=passing, chunks=mode == "chunks")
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
        cap=_CAP,
        scope=scope,
        context=lambda _: filing,
        widen=widen,
        read=lambda result: [_candidate(hit) for hit in result.results],
        mark=_marks.in_list("results", _mark),
        rebuild=lambda result, shown: _shared.pick(result, "results", shown),
    )
    if not any(hit.included for hit in result.results):
        return result
    # Related memories hang on the hits, which are marked already.
    included = yield from _marks.listed(
        [hit.included for hit in result.results], _candidate_if_item, _mark, scope
    )
    hits = [
        hit.model_copy(update={"included": new}) for hit, new in zip(result.results, included, strict=True)
    ]
    return result.model_copy(update={"results": hits})


def _aggregate(call: Call, query: str, filing: Mapping[str, Any]) -> Flow[Any]:
    result, scope = (yield call), str(call.get("namespace"))
    yield _shared.only_cleaned("Supermemory's search with rerank='aggregate'", "rerank='order'")
    found = [_candidate(hit) for hit in result.results]
    hits = yield from _marks.kept(result.results, found, _mark, scope)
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
    shown = yield from _marks.kept(facts, [_candidate(fact) for fact in facts], _mark, scope)
    filing = search_context(scope, filters=_passing(call.get("filter")))
    yield Rank("", [_candidate(facts[n]) for n in shown], scope=scope, observe=True, context=filing)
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
            page = yield _shared.brief(call.client.list, call.get("namespace"), kind, page=number, limit=_CAP)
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


def _add(client: Any, namespace: str, **arguments: Any) -> Flow[Any]:
    """Adds a document, once: a retry has no idempotency key, and under a document's id it would append."""
    document = yield Invoke(client.add, namespace, **arguments, request_options=_shared.ONCE)
    if document.status == "failed":
        raise WriteRefusedError(_REFUSED)
    return document


def _replaced(client: Any, fact: Fact) -> Flow[Any]:
    try:
        return (yield _shared.brief(client.memories.get, fact.scope, fact.like))
    except supermemory.NotFoundError:
        # A chunk cannot be fetched by its id, but a correction is worded much like it.
        options = {"query": fact.text, "limit": _CAP, "search_mode": "chunks", "threshold": 0}
        found = yield _shared.brief(client.search, fact.scope, **options)
        return next((hit for hit in found.results if hit.id == fact.like), None)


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


def _candidate(item: Any) -> Candidate:
    fields = vars(item)
    system = fields.get("system")
    ended = fields.get("is_latest") is False or bool(fields.get("is_forgotten"))
    return Candidate(
        id=item.id,
        text=fields.get("memory") or fields.get("chunk") or fields.get("content") or "",
        score=fields.get("similarity"),
        invalidated=fields.get("memory") is not None and ended,
        created_at=moment(getattr(system, "created_at", None) or getattr(system, "updated_at", None)),
    )


def _candidate_if_item(part: Any) -> Candidate | None:
    """A document is no memory, though its chunks are."""
    fields = getattr(type(part), "model_fields", ())
    is_item = "id" in fields and ("memory" in fields or ("content" in fields and "title" not in fields))
    return _candidate(part) if is_item else None
