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

from letta_client import AsyncLetta, Letta, NotGiven, Omit

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Candidate,
    Check,
    Delivery,
    Flow,
    Handler,
    Invoke,
    Message,
    is_count,
    require_version,
    rerank,
)

from .. import _marks, _shared
from .._filing import moment
from . import _messages, _passages
from ._archives import Archives, owner
from ._passages import CAP, candidate, filing, listing, mark

__all__: list[str] = []

_CREATING = ("agents.passages.create", "archives.passages.create", "archives.passages.create_many")
_SENDING = ("agents.messages.create", "agents.messages.stream", "conversations.messages.create")
_AGENT_COUNT, _ARCHIVE_COUNT = 5, 50
"""How many passages Letta's two searches give by default."""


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
            "agents.passages.search": partial(_search_agent, self._archives),
            "passages.search": partial(_search_passages, self._archives),
            **dict.fromkeys(_SENDING, partial(_messages.send, self._archives)),
            "agents.passages.list": listing,
            **dict.fromkeys(_CREATING, _marks.unmarking("text", "passages", stores=_passages.created)),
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
            return (yield Invoke(client.passages.search, archive_id=scope, query=query, limit=min(k, CAP)))
        return (yield Invoke(client.agents.passages.search, scope, query=query, top_k=k))

    def default_count(self, scope: str) -> int:
        return _ARCHIVE_COUNT if scope.startswith("archive-") else _AGENT_COUNT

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


def _search_agent(archives: Archives, call: Call) -> Flow[Any]:
    agent_id = call.get("agent_id")

    def read(result: Any) -> Flow[Sequence[Candidate]]:
        owner = yield from archives.holding(call.client, agent_id, [hit.id for hit in result.results])
        if owner is None and result.results:
            # The ledger may know the archive by its passages, and so what is withheld in it.
            standing = yield Check([Candidate(hit.id, hit.content) for hit in result.results])
            rebuild(result, [n for n in range(len(result.results)) if n not in standing.withheld])
        return [
            Candidate(hit.id, hit.content, owner=owner, created_at=moment(hit.timestamp))
            for hit in result.results
        ]

    def rebuild(result: Any, shown: Sequence[int]) -> Any:
        result.results, result.count = [result.results[n] for n in shown], len(shown)
        return result

    with_marks = _marks.in_list("results", mark)
    return _rerank(call, "top_k", _AGENT_COUNT, scope=agent_id, read=read, mark=with_marks, rebuild=rebuild)


def _search_passages(archives: Archives, call: Call) -> Flow[Any]:
    if not call.get("query"):
        # Without a query this lists passages by date.
        return listing(call)

    def read(result: Any) -> Sequence[Candidate]:
        for hit in result:
            if hit.passage.archive_id:
                archives.note(hit.passage.archive_id, [hit.passage.id])
        return [candidate(hit.passage, hit.score) for hit in result]

    def with_marks(result: Any, marks: Mapping[int, str]) -> Any:
        return _marks.marked(
            result, marks, lambda hit, prefix: hit.model_copy(update={"passage": mark(hit.passage, prefix)})
        )

    def rebuild(result: Any, shown: Sequence[int]) -> Any:
        return [result[n] for n in shown]

    scope = call.get("agent_id") or call.get("archive_id") or None
    return _rerank(
        call, "limit", _ARCHIVE_COUNT, CAP, scope=scope, read=read, mark=with_marks, rebuild=rebuild
    )


def _rerank(call: Call, count_name: str, default: int, cap: int | None = None, **hooks: Any) -> Flow[Any]:
    k = call.get(count_name)
    if k is None or isinstance(k, Omit | NotGiven):
        k = default
    # A `top_k` of 0 means every passage, and a count among the extras wins over any that we would set.
    if not is_count(k) or any(count_name in (call.get(name) or ()) for name in ("extra_query", "extra_body")):
        k = cap = 1  # with no room to widen, the call goes as it is and keeps all its results
    return rerank(
        call,
        query=call.get("query"),
        k=k,
        cap=cap,
        route=_messages.ANSWER_STEP,
        widen=lambda depth: call.replace(**{count_name: depth}),
        context=lambda _: filing(call),
        **hooks,
    )
