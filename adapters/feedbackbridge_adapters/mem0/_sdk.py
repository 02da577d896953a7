"""What differs between Mem0's clients, its versions and its stores.

The SDK is imported only for a client of its own, because the proxy runs without it.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from feedbackbridge.adapter import Call, Flow, Invoke

from .. import _shared

HOSTED_CAP = 1000
"""The most results of a hosted search."""
_NAMES = (
    "collection_name",
    "index_name",
    "namespace",
    "dbname",
    "db_name",
    "database",
    "host",
    "port",
    "path",
)
_ADDRESSES = ("url", "location", "connection_string", "redis_url", "valkey_url", "mongo_uri", "endpoint")


class Remote:
    """A client that speaks to a Mem0 server without the SDK."""

    hosted: bool
    before_2: bool
    account: Any


@cache
def sdk() -> Any:
    return import_module("mem0")


def is_hosted(client: Any) -> bool:
    if isinstance(client, Remote):
        return client.hosted
    return isinstance(client, (sdk().MemoryClient, sdk().AsyncMemoryClient))


def before_2(client: Any) -> bool:
    """These versions take owners as keywords, and the open-source clients call the count `limit`."""
    return client.before_2 if isinstance(client, Remote) else sdk().__version__.startswith(("0.", "1."))


def open_source_arguments(client: Any, owners: Mapping[str, Any], count: int) -> dict[str, Any]:
    """The keywords of `search` or `get_all` for these owners."""
    return {**owners, "limit": count} if before_2(client) else {"filters": dict(owners), "top_k": count}


def search_arguments(client: Any, owners: Mapping[str, Any], count: int) -> dict[str, Any]:
    """The keywords of any client's `search` for these owners."""
    if not is_hosted(client):
        return open_source_arguments(client, owners, count)
    # Version 0.1 would use the first version of the route, which takes no `filters`.
    version = {"version": "v2"} if before_2(client) else {}
    filters = dict(owners) if len(owners) == 1 else {"AND": [{key: id_} for key, id_ in owners.items()]}
    return {"filters": filters, "top_k": min(count, HOSTED_CAP), **version}


def options_of(call: Call) -> dict[str, Any]:
    """The hosted clients also take an options object, which keywords override."""
    given = call.get("options")
    from_object = given.model_dump(exclude_unset=True) if hasattr(given, "model_dump") else {}
    return {**from_object, **call.kwargs}


def hits_in(result: Any) -> list[Any]:
    """Version 0.1 can return a bare list."""
    hits: list[Any] = result if isinstance(result, list) else result["results"]
    return hits


def with_hits(result: Any, hits: list[Any]) -> Any:
    return hits if isinstance(result, list) else {**result, "results": hits}


def session_of(client: Any) -> Any:
    """A hosted client's HTTP session."""
    if isinstance(client, Remote):
        return client
    return client.async_client if isinstance(client, sdk().AsyncMemoryClient) else client.client


def look_up(client: Any, method: str, path: str, **arguments: Any) -> Flow[Any]:
    """A hosted request, since the SDK takes no timeout and would wait 300 s. A 404 gives None."""
    send = session_of(client).request
    response = yield Invoke(send, method, path, timeout=_shared.REQUEST_SECONDS, **arguments)
    return None if response.status_code == 404 else response.raise_for_status().json()


def store_of(client: Any) -> str:
    """Spells out where the vector store is, leaving out the credentials, which may change."""
    store = client.config.vector_store
    given = {**vars(store.config), **_own_clients_options(client)}
    parts = [store.provider, *(str(given[name]) for name in _NAMES if given.get(name))]
    for address in (urlsplit(str(given[name])) for name in _ADDRESSES if "://" in str(given.get(name))):
        parts.append(address.netloc.rpartition("@")[2] + address.path)
    return " ".join(parts)


def is_in_memory(client: Any) -> bool:
    return _own_clients_options(client).get("location") == ":memory:"


def _own_clients_options(client: Any) -> Mapping[str, Any]:
    """Gives the address in a Qdrant client that the user made, which then counts instead of the settings."""
    return getattr(getattr(client.config.vector_store.config, "client", None), "init_options", {})
