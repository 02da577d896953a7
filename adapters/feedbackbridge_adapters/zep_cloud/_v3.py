"""Zep 3: one search call with a limit, and no feedback route."""

from collections.abc import Mapping, Sequence
from typing import Any

from feedbackbridge.adapter import Call, Candidate, Flow, Forget, Handler, Invoke, Message, rerank

from .. import _shared
from ._common import MAX_QUERY, Zep, adds_messages, delete, episodes, finished_text, unless_missing
from ._items import KINDS, candidate, items_in
from ._threads import AddMessages

_DEFAULT_COUNT = 10
_CAP = 50
_INSTEAD = "graph.search and feedbackbridge_adapters.zep_cloud.context_block"


class Zep3(Zep):
    def handlers(self) -> Mapping[str, Handler]:
        return {
            "graph.search": _search,
            "thread.get_user_context": lambda call: finished_text(call, "thread.get_user_context", _INSTEAD),
            "thread.add_messages": adds_messages("thread.add_messages", _INSTEAD),
            "thread.add_messages_batch": adds_messages("thread.add_messages_batch", _INSTEAD),
            "user.delete": delete(scope="user_id"),
            "graph.delete": delete(scope="graph_id"),
            "graph.edge.delete": delete(memory="uuid_"),
            "graph.node.delete": delete(memory="uuid_", also=_edges_of_node),
            "graph.episode.delete": delete(memory="uuid_", also=_edges_of_episode),
        }

    def exchange_handlers(self) -> Mapping[str, Handler]:
        paths = "thread.add_messages", "thread.add_messages_batch"
        return {path: AddMessages(self.handlers()[path], "thread_id", _user_of_thread) for path in paths}

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        search = Invoke(client.graph.search, query=query[:MAX_QUERY], user_id=scope, limit=min(k, _CAP))
        return (yield from unless_missing(search))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        if (yield from unless_missing(Invoke(client.user.get, scope))) is None:
            yield Invoke(client.user.add, user_id=scope)
        for data in episodes(messages):
            yield Invoke(client.graph.add, user_id=scope, type="message", data=data)


def _search(call: Call) -> Flow[Any]:
    given = {name: value for name, value in call.kwargs.items() if value is not None and value is not ...}
    kind, query = given.get("scope", "edges"), call.get("query")
    owner = given.get("user_id") or given.get("graph_id")
    scope = None if owner is None else str(owner)
    if kind not in KINDS:
        name = f"graph.search with scope={kind!r}"
        return (yield from finished_text(call, name, _INSTEAD, query=query, scope=scope, offered=_offered))
    return (
        yield from rerank(
            call,
            query=query,
            k=given.get("limit", _DEFAULT_COUNT),
            cap=_CAP,
            scope=scope,
            widen=lambda depth: call.replace(limit=depth),
            read=lambda result: [candidate(item) for item in getattr(result, kind) or ()],
            rebuild=lambda result, shown: _shared.pick(result, kind, shown),
        )
    )


def _user_of_thread(client: Any, thread: str) -> Flow[str | None]:
    found = yield Invoke(client.thread.get, thread, lastn=1, request_options=_shared.brief_options())
    return found.user_id or None


def _offered(result: Any) -> list[Candidate]:
    return [candidate(item) for item in items_in(result)]


def _edges_of_node(call: Call) -> Flow[Forget]:
    edges = yield Invoke(
        call.client.graph.node.get_edges, call.get("uuid_"), request_options=_shared.brief_options()
    )
    return Forget(memory_ids=[edge.uuid_ for edge in edges])


def _edges_of_episode(call: Call) -> Flow[Forget]:
    episode = str(call.get("uuid_"))
    found = yield Invoke(
        call.client.graph.episode.get_nodes_and_edges, episode, request_options=_shared.brief_options()
    )
    # A fact with another source outlives the episode, and so must the verdicts on it.
    return Forget(memory_ids=[edge.uuid_ for edge in found.edges or () if edge.episodes == [episode]])
