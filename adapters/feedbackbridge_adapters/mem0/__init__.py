"""Mem0 2.x: the open-source `Memory` and the hosted `MemoryClient`, sync and async."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import mem0
from mem0.memory import telemetry

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Candidate,
    Delivery,
    Flow,
    Forget,
    Handler,
    Invoke,
    Message,
    Route,
    Warn,
    require_version,
    rerank,
)

from . import _shared

__all__: list[str] = []

# In the order that decides a memory's owner.
_OWNER_KEYS = ("user_id", "agent_id", "app_id", "run_id")
_RATINGS = {
    "helpful": "POSITIVE",
    "unhelpful": "NEGATIVE",
    "wrong": "VERY_NEGATIVE",
    "stale": "VERY_NEGATIVE",
}
_OPEN_SOURCE = (mem0.Memory, mem0.AsyncMemory)
_PAGE_SIZE = 200


def adapter_for(client: object) -> Adapter:
    require_version("mem0ai", at_least=(2,), below=(3,))
    _shared.require_client(client, "Mem0", *_OPEN_SOURCE, mem0.MemoryClient, mem0.AsyncMemoryClient)
    return _OpenSource() if isinstance(client, _OPEN_SOURCE) else _Hosted()


class _Mem0(Adapter):
    name = "mem0"
    default_count: int
    cap: int | None = None
    route: Route | None = None

    def handlers(self) -> Mapping[str, Handler]:
        return {"search": self._search, "delete": _delete, "delete_all": _delete_all, "reset": _reset}

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        return (yield Invoke(client.search, query, filters={"user_id": scope}, top_k=k))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        return (yield Invoke(client.add, [dict(message) for message in messages], user_id=scope))

    def _search(self, call: Call) -> Flow[Any]:
        options = _options(call)
        if (fields := options.get("fields")) and not {"id", "memory"} <= set(fields):
            yield Warn("A Mem0 search cannot be re-ranked unless `fields` includes 'id' and 'memory'.")
            return (yield call)
        owners = _required_owners(options.get("filters"))
        return (
            yield from rerank(
                call,
                query=call.get("query"),
                k=self._count(options),
                cap=self.cap,
                scope=_owner(owners),
                route=self.route,
                widen=lambda depth: call.replace(top_k=depth),
                read=lambda result: [_candidate(hit, owners) for hit in result["results"]],
                rebuild=lambda result, shown: {**result, "results": [result["results"][n] for n in shown]},
            )
        )

    def _count(self, options: Mapping[str, Any]) -> Any:
        return options.get("top_k", self.default_count)


class _OpenSource(_Mem0):
    default_count = 20


class _Hosted(_Mem0):
    default_count = 10
    cap = 1000
    route = Route(name="feedback", rates="memory")

    def handlers(self) -> Mapping[str, Handler]:
        return {**super().handlers(), "batch_delete": _batch_delete, "delete_users": _delete_users}

    def account(self, client: Any) -> str:
        return f"{client.host.rstrip('/')} {client.org_id} {client.project_id}"

    def forward(self, client: Any, delivery: Delivery) -> Flow[None]:
        # No `failure` is needed: the SDK keeps the HTTP error as the context of its own. It never retries.
        rating = _RATINGS.get(delivery.verdict or "")
        reason = delivery.reason if rating else None
        body = {"memory_id": delivery.memory_id, "feedback": rating, "feedback_reason": reason}
        if reason and telemetry.MEM0_TELEMETRY:
            # `feedback` would pass the reason on to Mem0's analytics provider.
            (yield Invoke(_session(client).post, "/v1/feedback/", json=body)).raise_for_status()
        else:
            yield Invoke(client.feedback, **body)

    def diagnose(self, client: Any) -> Flow[Sequence[str]]:
        project = yield Invoke(client.project.get, fields=["decay"])
        if not project.get("decay"):
            return []
        return [
            "Memory Decay is on for this Mem0 project. It reinforces every memory that a search returns, "
            "including those fetched for re-ranking and then cut or withheld. "
            "Turn it off with client.project.update(decay=False)."
        ]

    def _count(self, options: Mapping[str, Any]) -> Any:
        # The client leaves None out of the request, so the server's default applies.
        return self.default_count if options.get("top_k") is None else options["top_k"]


def _session(client: Any) -> Any:
    return client.async_client if isinstance(client, mem0.AsyncMemoryClient) else client.client


def _options(call: Call) -> dict[str, Any]:
    """The hosted clients also take an options object, which keywords override."""
    given = call.get("options")
    from_object = given.model_dump(exclude_unset=True) if hasattr(given, "model_dump") else {}
    return {**from_object, **call.kwargs}


def _candidate(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> Candidate:
    # A reranker orders by its own score and leaves `score` as it was.
    reranked = hit.get("rerank_score")
    return Candidate(
        id=hit["id"],
        text=hit.get("memory") or "",
        score=hit.get("score") if reranked is None else reranked,
        # `fields` may have left out an id that the filter names.
        owner=_owner(hit, filtered),
        invalidated=bool(hit.get("replaced_by")),
    )


def _owner(*sources: Mapping[str, Any]) -> str | None:
    for key in _OWNER_KEYS:
        for ids in sources:
            if ids.get(key):
                return str(ids[key])
    return None


def _conditions(filters: object) -> Iterator[tuple[str, Any]]:
    """All that a filter insists on, however it nests that."""
    for key, value in filters.items() if isinstance(filters, Mapping) else ():
        if isinstance(value, list | tuple) and (key == "AND" or (key == "OR" and len(value) == 1)):
            for part in value:
                yield from _conditions(part)
        else:
            yield key, value


def _single_id(value: object) -> str | None:
    if isinstance(value, Mapping) and len(value) == 1:
        value = value.get("eq", value.get("in"))
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    id_ = str(value).strip() if isinstance(value, str | int) else ""
    return None if id_ in ("", "*") else id_


def _required_owners(filters: object) -> dict[str, str]:
    named = ((key, _single_id(value)) for key, value in _conditions(filters) if key in _OWNER_KEYS)
    return {key: id_ for key, id_ in named if id_}


def _delete(call: Call) -> Flow[Any]:
    result = yield call
    yield Forget(memory_ids=[str(call.get("memory_id"))])
    if isinstance(result, Mapping) and result.get("cascade_count"):
        yield _shared.not_listed("Mem0")
    return result


def _batch_delete(call: Call) -> Flow[Any]:
    result = yield call
    yield Forget(memory_ids=[str(each.get("memory_id") or each["id"]) for each in call.get("memories")])
    return result


def _delete_all(call: Call) -> Flow[Any]:
    options = _options(call)
    named = {key: call.get(key) for key in (*_OWNER_KEYS, "metadata") if call.get(key)}
    both = [each for each in (named, options.get("filters")) if each]
    return (yield from _delete_matching(call, {"AND": both} if len(both) > 1 else next(iter(both), {})))


def _delete_users(call: Call) -> Flow[Any]:
    # The SDK deletes only the first entity that it is given, and all of them if it is given none.
    key = next((key for key in _OWNER_KEYS if call.get(key)), None)
    return (yield from _delete_matching(call, {key: call.get(key)}) if key else _reset(call))


def _delete_matching(call: Call, filters: Mapping[str, Any]) -> Flow[Any]:
    # Any further condition spares part of the scope, whose withheld memories must stay withheld.
    emptied = _required_owners(filters) if len(list(_conditions(filters))) == 1 else {}
    if "user_id" in emptied or not filters:
        return _shared.deleting(call, "Mem0", Forget(scopes=list(emptied.values())))
    return _shared.deleting(call, "Mem0", Forget(), _doomed(call.client, filters, list(emptied.values())))


def _doomed(client: Any, filters: Mapping[str, Any], emptied: Sequence[str]) -> Flow[Forget]:
    """An agent's or a run's memories may belong to many users, so the vendor is asked which they are."""
    memory_ids, scopes = (yield from _matching(client, filters)), []
    for scope in emptied:
        # Run 42 and user 42 have one scope between them, and the user's part of it must stay.
        if not (yield from _matching(client, {"user_id": scope})):
            scopes.append(scope)
    return Forget(memory_ids, scopes)


def _matching(client: Any, filters: Mapping[str, Any]) -> Flow[list[str]]:
    asked = {"filters": dict(filters), "show_expired": True}
    if isinstance(client, _OPEN_SOURCE):
        hits = (yield Invoke(client.get_all, top_k=_shared.MOST_LISTED, **asked))["results"]
        if len(hits) < _shared.MOST_LISTED:
            return [hit["id"] for hit in hits]
    else:
        ids: list[str] = []
        for page in range(1, _shared.MOST_LISTED // _PAGE_SIZE + 1):
            # This is `get_all`, which takes no timeout and would wait 300 s.
            response = yield Invoke(
                _session(client).post,
                "/v3/memories/",
                json=asked,
                params={"page": page, "page_size": _PAGE_SIZE},
                timeout=_shared.REQUEST_SECONDS,
            )
            listed = response.raise_for_status().json()
            ids += [hit["id"] for hit in listed["results"]]
            if not listed.get("next"):
                return ids
    raise LookupError("Too many memories to list.")


def _reset(call: Call) -> Flow[Any]:
    result = yield call
    yield Forget(everything=True)
    return result
