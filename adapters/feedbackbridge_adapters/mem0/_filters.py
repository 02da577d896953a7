"""Reads whose memories a Mem0 filter names, and whose a hit is."""

from collections.abc import Iterator, Mapping
from typing import Any

# In the order that decides a memory's owner.
OWNER_KEYS = ("user_id", "agent_id", "app_id", "run_id")


def owner_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> str | None:
    """`filtered` fills in the ids that the hit leaves out."""
    for key in OWNER_KEYS:
        if id_ := hit.get(key) or filtered.get(key):
            return str(id_)
    # Some of the hosted routes have this name for `run_id`.
    return hit.get("session_id") or None


def conditions(filters: object) -> Iterator[tuple[str, Any]]:
    """All that a filter insists on, however it nests that."""
    for key, value in filters.items() if isinstance(filters, Mapping) else ():
        if isinstance(value, list | tuple) and (key == "AND" or (key == "OR" and len(value) == 1)):
            for part in value:
                yield from conditions(part)
        else:
            yield key, value


def required_owners(filters: object) -> dict[str, str]:
    named = ((key, _single_id(value)) for key, value in conditions(filters) if key in OWNER_KEYS)
    return {key: id_ for key, id_ in named if id_}


def _single_id(value: object) -> str | None:
    if isinstance(value, Mapping) and len(value) == 1:
        value = value.get("eq", value.get("in"))
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    id_ = str(value).strip() if isinstance(value, str | int) else ""
    return None if id_ in ("", "*") else id_
