"""Mem0 0.1, 1 and 2: the open-source `Memory` and the hosted `MemoryClient`, sync and async."""

from collections.abc import Mapping, Sequence
from typing import Any

from mem0.memory import telemetry

from feedbackbridge.adapter import Adapter, Delivery, Fact, Flow, Handler, Invoke, Message, require_version

from .. import _shared
from . import _deletes, _facts, _messages, _reads
from ._sdk import BEFORE_2, HOSTED, OPEN_SOURCE, open_source_arguments, session_of

__all__ = ["Mem0Adapter"]

_RATINGS = {
    "helpful": "POSITIVE",
    "unhelpful": "NEGATIVE",
    "wrong": "VERY_NEGATIVE",
    "stale": "VERY_NEGATIVE",
}


def adapter_for(client: object) -> Adapter:
    return Mem0Adapter(client)


class Mem0Adapter(Adapter):
    """Mem0's adapter. Pass one as `bridge.wrap(client, adapter=...)` to set its option.

    Args:
        client: The client that you are going to wrap.
        withhold_in_get_all: Leave withheld memories out of `get_all`, and record its result as a recall.
    """

    name = "mem0"

    def __init__(self, client: object, *, withhold_in_get_all: bool = False) -> None:
        require_version("mem0ai", at_least=(0, 1, 118), below=(3,))
        _shared.require_client(client, "Mem0", *OPEN_SOURCE, *HOSTED)
        self._hosted = self.queues_deletes = isinstance(client, HOSTED)
        self._withhold_in_get_all = withhold_in_get_all

    def handlers(self) -> Mapping[str, Handler]:
        listing = {"get_all": _reads.get_all} if self._withhold_in_get_all else {}
        return {"search": _reads.search, **listing, **_deletes.handlers(self._hosted)}

    def exchange_handlers(self) -> Mapping[str, Handler]:
        return {"add": _messages.add}

    def account(self, client: Any) -> str:
        return f"{client.host.rstrip('/')} {client.org_id} {client.project_id}" if self._hosted else ""

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        owner = {"user_id": scope}
        if not self._hosted:
            return (yield Invoke(client.search, query, **open_source_arguments(owner, k)))
        # Version 0.1 would use the first version of the route, which takes no `filters`.
        version = {"version": "v2"} if BEFORE_2 else {}
        return (yield Invoke(client.search, query, filters=owner, top_k=min(k, _reads.HOSTED_CAP), **version))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        return (yield Invoke(client.add, [dict(message) for message in messages], user_id=scope))

    def write_fact(self, client: Any, fact: Fact) -> Flow[Any]:
        return _facts.write(client, fact)

    def forward(self, client: Any, delivery: Delivery) -> Flow[None]:
        # No `failure` is needed: the SDK keeps the HTTP error as the context of its own. It never retries.
        rating = _RATINGS.get(delivery.verdict or "")
        reason = delivery.reason if rating else None
        body = {"memory_id": delivery.memory_id, "feedback": rating, "feedback_reason": reason}
        # Before version 2, `feedback` raises after it has succeeded. With telemetry on, it would also pass
        # the reason to Mem0's analytics provider.
        if BEFORE_2 or (reason and telemetry.MEM0_TELEMETRY):
            (yield Invoke(session_of(client).post, "/v1/feedback/", json=body)).raise_for_status()
        else:
            yield Invoke(client.feedback, **body)

    def diagnose(self, client: Any) -> Flow[Sequence[str]]:
        if not (self._hosted and (yield Invoke(client.project.get, fields=["decay"])).get("decay")):
            return []
        return [
            "Memory Decay is on for this Mem0 project. It reinforces every memory that a search returns, "
            "including those fetched for re-ranking and then cut or withheld. "
            "Turn it off with client.project.update(decay=False)."
        ]
