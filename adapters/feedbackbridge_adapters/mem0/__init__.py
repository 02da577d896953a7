"""Mem0 0.1, 1 and 2: the open-source `Memory` and the hosted `MemoryClient`, sync and async.

Limits and assumptions:

- With `rerank=True`, Mem0's reranked order is the starting point, and nothing is sought far down or under the
  threshold. Hosted Mem0 is never searched under it, since its replies do not say what that would drop.
- The wider search can shift the open-source hybrid order, whose inner pool grows with a `top_k` above 15.
  Whether hosted Mem0 bills by result is undocumented.
- Ratings cannot be read back, so we assume that Mem0 keeps one for each memory. Any key of the project
  delivers them.
- The platform assigns `categories` itself, so a corrected fact can only be offered the old ones.
- Under `withhold_in_get_all`, a hosted page is not refilled, and its `count` includes what is withheld.
- `delete_linked` only warns, as does a hosted delete of over 10,000 memories that is not of a whole user.

The open-source tests use local Qdrant with semantic scoring only, and `make test-older-mem0` runs older
versions. The hosted stand-in is checked against Mem0's OpenAPI file when `MEM0_OPENAPI_FILE` names one.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from feedbackbridge.adapter import (
    Adapter,
    Delivery,
    Flow,
    Handler,
    Invoke,
    Listing,
    Message,
    UnsupportedClientError,
    WriteRefusedError,
    require_version,
)

from .. import _marks, _shared
from . import _deletes, _facts, _listings, _reads, _sdk
from ._hits import OWNER_KEYS
from ._reads import Decay
from ._sdk import before_2, is_hosted, sdk, search_arguments, session_of

__all__ = ["Mem0Adapter"]

_RATINGS = {
    "helpful": "POSITIVE",
    "unhelpful": "NEGATIVE",
    "wrong": "VERY_NEGATIVE",
    "stale": "VERY_NEGATIVE",
}


def adapter_for(client: object) -> Adapter:
    return Mem0Adapter(client)


def handlers_for(hosted: bool, decay: Decay) -> Mapping[str, Handler]:
    """By the name of the SDK's method. The proxy's routes run the same."""
    return {
        "search": partial(_reads.search, decay=decay),
        "get": _listings.marking,
        "get_all": _listings.marking,
        "add": _facts.add,
        "update": _facts.update,
        **({"batch_update": _marks.unmarking("memories")} if hosted else {}),
        **_deletes.handlers(hosted),
    }


def _owner_key(key: str) -> str:
    if key not in OWNER_KEYS:
        raise UnsupportedClientError(f"Mem0 has no owner {key!r}. Use one of {', '.join(OWNER_KEYS)}.")
    return key


class Mem0Adapter(Adapter):
    """Mem0's adapter. Pass one as `bridge.wrap(client, adapter=...)` to set its option.

    Args:
        client: The client that you are going to wrap.
        withhold_in_get_all: Leave withheld memories out of `get_all`, where by default they are marked, and
            record its result as a recall.
    """

    name = "mem0"
    write_fact = staticmethod(_facts.write)
    nearest = staticmethod(_facts.nearest)
    memories = staticmethod(_listings.page_of)

    def __init__(self, client: object, *, withhold_in_get_all: bool = False) -> None:
        require_version("mem0ai", at_least=(0, 1, 118), below=(3,))
        mem0 = sdk()
        kinds = (mem0.Memory, mem0.AsyncMemory, mem0.MemoryClient, mem0.AsyncMemoryClient)
        _shared.require_client(client, "Mem0", *kinds)
        self._default_count = int(_reads.count_of({}, client)[1])
        self._hosted = self.queues_deletes = is_hosted(client)
        self._withhold_in_get_all = withhold_in_get_all
        self._decay = Decay()
        self._store: tuple[object, str] | None = None

    def handlers(self) -> Mapping[str, Handler]:
        withholding = {"get_all": _listings.withholding} if self._withhold_in_get_all else {}
        return {**handlers_for(self._hosted, self._decay), **withholding}

    def exchange_handlers(self) -> Mapping[str, Handler]:
        return {"add": partial(_facts.add, records_answers=True)}

    def place(self, client: Any) -> str:
        return "" if not self._hosted and _sdk.is_in_memory(client) else self.account(client)

    def account(self, client: Any) -> str:
        if self._hosted:
            return f"{client.host.rstrip('/')} {client.org_id} {client.project_id}"
        # Every search asks, and a client keeps its store.
        if (known := self._store) is None or known[0] is not client:
            known = self._store = client, _sdk.store_of(client)
        return known[1]

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        return self.search_under(client, query, "user_id", scope, k)

    def search_under(self, client: Any, query: str, key: str, scope: str, k: int) -> Flow[Any]:
        return (yield Invoke(client.search, query, **search_arguments(client, {_owner_key(key): scope}, k)))

    def default_count(self, scope: str) -> int:
        return self._default_count

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        reply = yield Invoke(client.add, [dict(message) for message in messages], user_id=scope)
        if "FAILED" in _facts.statuses_in(reply):
            raise WriteRefusedError("Mem0 answered, but did not store the messages.")
        return reply

    def memories_under(self, client: Any, key: str, scope: str, cursor: Any) -> Flow[Listing]:
        return _listings.page_of(client, scope, cursor or _listings.Cursor((_owner_key(key),)))

    def forward(self, client: Any, delivery: Delivery) -> Flow[None]:
        from mem0.memory import telemetry

        # No `failure` is needed: the SDK keeps the HTTP error as the context of its own. It never retries.
        rating = _RATINGS.get(delivery.verdict or "")
        reason = delivery.reason if rating else None
        body = {"memory_id": delivery.memory_id, "feedback": rating, "feedback_reason": reason}
        # Before version 2, `feedback` raises after it has succeeded. With telemetry on, it would also pass
        # the reason to Mem0's analytics provider.
        if before_2(client) or (reason and telemetry.MEM0_TELEMETRY):
            (yield Invoke(session_of(client).post, "/v1/feedback/", json=body)).raise_for_status()
        else:
            yield Invoke(client.feedback, **body)

    def diagnose(self, client: Any) -> Flow[Sequence[str]]:
        if not (self._hosted and (yield Invoke(client.project.get, fields=["decay"])).get("decay")):
            return []
        return [
            "Memory Decay is on for this Mem0 project. It reinforces every memory that a search returns, "
            "so searches fetch no more than your own count, and a withheld memory leaves its place empty. "
            "Turn it off with client.project.update(decay=False)."
        ]
