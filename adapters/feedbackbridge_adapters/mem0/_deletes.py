"""Erases our side of what Mem0 deleted, which can be more or less than the call asked for."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from feedbackbridge.adapter import Call, Flow, Forget, Handler, Invoke, Warn

from .. import _shared
from ._hits import OWNER_KEYS, conditions, required_owners
from ._sdk import Remote, before_2, hits_in, is_hosted, look_up, open_source_arguments, options_of

_PAGE_SIZE = 200
# Supabase cuts a longer listing to this, and S3 Vectors refuses to make one.
_STORE_LIMIT = 1000
_SURVIVORS = Warn(
    "Mem0 deleted only some of the memories that it was asked to, and the ledger keeps what it knows of the "
    "others. Repeat the delete until nothing is left."
)


class _Listing(NamedTuple):
    hits: Sequence[Mapping[str, Any]] = ()
    complete: bool = False

    @property
    def ids(self) -> set[str]:
        return {hit["id"] for hit in self.hits}


def handlers(hosted: bool) -> Mapping[str, Handler]:
    if not hosted:
        return {"delete": _delete, "delete_all": _delete_all_open_source, "reset": _delete_everything}
    return {
        "delete": _delete,
        "batch_delete": _batch_delete,
        "delete_all": _delete_all_hosted,
        "delete_users": _delete_users,
        "reset": _delete_users,
        "project.delete": _delete_everything,
    }


def _delete(call: Call) -> Flow[Any]:
    result = yield from _shared.deleting(call, "Mem0", Forget([str(call.get("memory_id"))]))
    if isinstance(result, Mapping) and result.get("cascade_count"):
        yield _shared.not_listed("Mem0")
    return result


def _batch_delete(call: Call) -> Flow[Any]:
    memory_ids = [str(each.get("memory_id") or each.get("id")) for each in call.get("memories")]
    return _shared.deleting(call, "Mem0", Forget(memory_ids))


def _delete_everything(call: Call) -> Flow[Any]:
    return _shared.deleting(call, "Mem0", Forget(everything=True))


def _expected(filters: Mapping[str, Any], doomed: _Listing) -> Forget:
    """What a delete by this filter takes, as far as is known without asking Mem0 afterwards."""
    user = required_owners(filters).get("user_id") if len(list(conditions(filters))) == 1 else None
    return Forget(sorted(doomed.ids), [user] if user else [], expected=True, personal=True)


def _forget(client: Any, filters: Mapping[str, Any], doomed: _Listing) -> Flow[None]:
    """Erases the listed memories, and each scope that deleting by this filter leaves empty."""
    # Any further condition spares part of the scope, whose withheld memories must stay withheld.
    alone = len(asked := list(conditions(filters))) == 1
    named = required_owners(filters) if alone else {}
    if "user_id" in named:
        scopes = {named["user_id"]}
    elif asked == [("user_id", "*")]:
        scopes = {str(hit["user_id"]) for hit in doomed.hits if hit.get("user_id")}
    else:
        scopes, lister = set(), _list_hosted if is_hosted(client) else _list_open_source
        for scope in named.values():
            # Run 42 and user 42 have one scope between them, and the user's part of it must stay.
            namesake = yield from lister(client, {"user_id": scope})
            if namesake.complete and not namesake.hits:
                scopes.add(scope)
    yield Forget(sorted(doomed.ids), sorted(scopes), personal=any(key == "user_id" for key, _ in asked))
    if not doomed.complete and "user_id" not in named:
        yield _shared.not_listed("Mem0")


def _delete_all_open_source(call: Call) -> Flow[Any]:
    """The delete is done when it returns, so Mem0 is asked afterwards what is left."""
    client, filters = call.client, {key: call.get(key) for key in OWNER_KEYS if call.get(key)}
    if not filters:
        return (yield call)
    before = yield from _list_open_source(client, filters)
    # A server may let a key delete single memories, and yet refuse it the delete that it asked for.
    if filters.keys() != {"user_id"} and not isinstance(client, Remote):
        before = yield from _delete_until_listed(client, filters, before)
    bystander = (yield from _shared.attempt(_bystander(client, before))) if before_2(client) else None
    yield _expected(filters, before)
    result = yield call
    if bystander and (yield from _shared.attempt(_is_gone(client, bystander))):
        # Version 0.1.118 empties the whole store, whichever owner it is given.
        yield Forget(everything=True)
    elif (left := (yield from _list_open_source(client, filters))).hits:
        # Before 2.0.15, one call deletes only the store's first page.
        yield Forget(sorted(before.ids - left.ids))
        yield _SURVIVORS
    else:
        yield from _forget(client, filters, before)
    return result


def _delete_until_listed(client: Any, filters: Mapping[str, Any], listing: _Listing) -> Flow[_Listing]:
    """A store lists only so many, and has no next page. Only deleting those shows the rest."""
    while listing.hits and not listing.complete:
        doomed = sorted(listing.ids)
        yield Forget(doomed, expected=True)
        for done, memory_id in enumerate(doomed):
            try:
                yield Invoke(client.delete, memory_id)
            except Exception:
                # The caller's own delete comes next, and raises if the store still fails.
                yield Forget(doomed[:done])
                return _Listing([hit for hit in listing.hits if hit["id"] >= memory_id])
        yield Forget(doomed)
        listing = yield from _list_open_source(client, filters)
        if not listing.ids.isdisjoint(doomed):  # the store is slow to show its deletes
            break
    return listing


def _bystander(client: Any, doomed: _Listing) -> Flow[str | None]:
    """The id of a memory that the delete should spare."""
    rows = (yield Invoke(client.vector_store.list, filters=None, limit=len(doomed.hits) + 1))[0]
    return next(iter({str(row.id) for row in rows} - doomed.ids), None) if doomed.complete else None


def _is_gone(client: Any, memory_id: str) -> Flow[bool]:
    return (yield Invoke(client.get, memory_id)) is None


def _list_open_source(client: Any, filters: Mapping[str, Any]) -> Flow[_Listing]:
    expired = {} if before_2(client) else {"show_expired": True}
    # Each count is tried only if the store refuses the one before.
    for count in (_shared.MOST_LISTED, _STORE_LIMIT, _PAGE_SIZE):
        listing = Invoke(client.get_all, **open_source_arguments(client, filters, count), **expired)
        if (result := (yield from _shared.attempt(listing))) is not None:
            hits = hits_in(result)
            return _Listing(hits, complete=len(hits) < count and len(hits) != _STORE_LIMIT)
    return _Listing()


def _delete_all_hosted(call: Call) -> Flow[Any]:
    options = options_of(call)
    named = {key: options[key] for key in (*OWNER_KEYS, "metadata") if options.get(key)}
    if isinstance(named.get("metadata"), str):
        named["metadata"] = json.loads(named["metadata"])
    # The SDK also sends `filters`, which the API description lacks. Beside a described filter it is not read.
    filters = named or options.get("filters") or {}
    if dict(conditions(filters)) == dict.fromkeys(OWNER_KEYS, "*"):
        return (yield from _delete_everything(call))
    return (yield from _delete_matching(call, [filters] if filters else []))


def _delete_users(call: Call) -> Flow[Any]:
    # The SDK deletes only the first entity that it is given.
    if key := next((key for key in OWNER_KEYS if call.get(key)), None):
        return (yield from _delete_matching(call, [{key: call.get(key)}]))
    # Given none, it deletes those on the first page of Mem0's list.
    page = yield from _shared.attempt(look_up(call.client, "GET", "/v1/entities/"))
    if not (page and page.get("next")):
        return (yield from _delete_everything(call))
    result = yield from _delete_matching(call, [{f"{e['type']}_id": e["name"]} for e in page["results"]])
    yield _SURVIVORS
    return result


def _delete_matching(call: Call, all_filters: Sequence[Mapping[str, Any]]) -> Flow[Any]:
    """A hosted delete is queued, so only a listing made beforehand can tell what it takes."""
    listings: list[_Listing] = []
    for filters in all_filters:
        # After one failure, each further listing might cost the caller another timeout.
        failed = listings and listings[-1] == _Listing()
        listings.append(_Listing() if failed else (yield from _list_hosted(call.client, filters)))
    for filters, doomed in zip(all_filters, listings, strict=True):
        yield _expected(filters, doomed)
    result = yield call
    for filters, doomed in zip(all_filters, listings, strict=True):
        yield from _forget(call.client, filters, doomed)
    return result


def _list_hosted(client: Any, filters: Mapping[str, Any]) -> Flow[_Listing]:
    """This is `get_all`, which itself takes no timeout and would wait 300 s."""
    hits: list[Any] = []
    body = {"filters": dict(filters), "show_expired": True}
    for number in range(1, _shared.MOST_LISTED // _PAGE_SIZE + 1):
        params = {"page": number, "page_size": _PAGE_SIZE}
        asking = look_up(client, "POST", "/v3/memories/", json=body, params=params)
        if (page := (yield from _shared.attempt(asking))) is None:
            break
        hits += page["results"]
        if not page.get("next"):
            return _Listing(hits, complete=True)
    return _Listing(tuple(hits))
