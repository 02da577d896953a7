"""Letta 1.x: `Letta` and `AsyncLetta`.

Limits:

- A count in `extra_query` or `extra_body` is not widened. Letta filters by `tags` after the limit, so the
  wider search can find more than the caller's did.
- If an agent's archive cannot be looked up, the recall is kept under the agent's id. An empty search by the
  agent has no known archive, so `missing` cannot lift a passage there.
- `correct` fails if the search took any of several tags and nothing is replaced.
- Letta keeps one rating for a step, has no field for a reason, and does not rank by it.
- `agents.delete` erases the agent's queries, but not what was learned of the archive, which Letta keeps.

`make test-letta` runs the open-source server, and `make test` replays cassettes from it.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from letta_client import AsyncLetta, Letta

from feedbackbridge.adapter import (
    Adapter,
    Delivery,
    Flow,
    Handler,
    Invoke,
    Message,
    require_version,
)

from .. import _shared
from . import _messages, _passages, _search
from ._archives import Archives, owner

__all__: list[str] = []

_CREATING = ("agents.passages.create", "archives.passages.create", "archives.passages.create_many")
_SENDING = ("agents.messages.create", "agents.messages.stream", "conversations.messages.create")


def adapter_for(client: object) -> Adapter:
    require_version("letta-client", at_least=(1, 12), below=(2,))
    _shared.require_client(client, "Letta", Letta, AsyncLetta)
    return _Letta()


class _Letta(Adapter):
    name = "letta"
    clones = ("copy", "with_options")
    find_owner = staticmethod(owner)
    write_fact = staticmethod(_passages.write)
    nearest = staticmethod(_passages.nearest)
    memories = staticmethod(_passages.page_of)

    def __init__(self) -> None:
        self._archives = Archives()

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "agents.passages.search": partial(_search.search_agent, self._archives),
            "passages.search": partial(_search.search_passages, self._archives),
            **dict.fromkeys(_SENDING, partial(_messages.send, self._archives)),
            "agents.passages.list": _passages.listing,
            **dict.fromkeys(_CREATING, _passages.create),
            "agents.passages.delete": _shared.on_delete("Letta", memory="memory_id"),
            "archives.passages.delete": _shared.on_delete("Letta", memory="passage_id"),
            "archives.delete": _shared.on_delete("Letta", scope="archive_id"),
            "agents.delete": _shared.on_delete("Letta", scope="agent_id"),
        }

    def exchange_handlers(self) -> Mapping[str, Handler]:
        return dict.fromkeys(_SENDING, partial(_messages.send, self._archives, records_answers=True))

    def place(self, client: Any) -> str:
        return f"{client.base_url} {client.project_id} {client.project}"

    def account(self, client: Any) -> str:
        # Only the key tells one organisation of the hosted service from another.
        return f"{client.base_url} {client.project_id} {client.project} {client.api_key}"

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        if scope.startswith("archive-"):
            return (
                yield Invoke(
                    client.passages.search, archive_id=scope, query=query, limit=min(k, _passages.CAP)
                )
            )
        return (yield Invoke(client.agents.passages.search, scope, query=query, top_k=k))

    def default_count(self, scope: str) -> int:
        return _search.ARCHIVE_COUNT if scope.startswith("archive-") else _search.AGENT_COUNT

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        text = messages[0]["content"] if len(messages) == 1 else _shared.transcript(messages)
        return _passages.add(client, scope, text)

    def forward(self, client: Any, delivery: Delivery) -> Flow[None]:
        searched = delivery.route == _messages.SEARCH_STEP.name
        feedback = None
        if delivery.verdict is not None and delivery.value:
            feedback = "positive" if delivery.value > 0 else "negative"
        # No `tags`: any that are sent replace the step's own.
        yield Invoke(
            client.with_options(max_retries=0).steps.feedback.create,
            delivery.context["search_step_id" if searched else "step_id"],
            feedback=feedback,
        )
