"""Tells one open-source Mem0 store from another."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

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
