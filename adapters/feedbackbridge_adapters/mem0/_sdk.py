"""What differs between Mem0's clients and between its versions."""

from collections.abc import Mapping
from typing import Any

import mem0

from feedbackbridge.adapter import Call

OPEN_SOURCE = (mem0.Memory, mem0.AsyncMemory)
HOSTED = (mem0.MemoryClient, mem0.AsyncMemoryClient)
BEFORE_2 = mem0.__version__.startswith(("0.", "1."))
"""These versions take owners as keywords, and the open-source clients call the count `limit`."""


def open_source_arguments(owners: Mapping[str, Any], count: int) -> dict[str, Any]:
    """The keywords of `search` or `get_all` for these owners."""
    return {**owners, "limit": count} if BEFORE_2 else {"filters": dict(owners), "top_k": count}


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
    return client.async_client if isinstance(client, mem0.AsyncMemoryClient) else client.client
