"""Zep 4: a pager for each kind of item in a graph, and Agent Skills."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from feedbackbridge.adapter import Call, Delivery, Flow, Forget, Handler, Invoke, Message, Warn

from .. import _shared
from . import _skills
from ._common import MAX_QUERY, Zep, adds_messages, delete, episodes, finished_text, unless_missing
from ._items import KINDS, candidate, items_in
from ._paging import PagedSearch
from ._threads import AddMessages

_CAP = 50
_KNOWN_GRAPHS = 10_000
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_INSTEAD = "graph.search_edges and feedbackbridge_adapters.zep_cloud.context_block"


class Zep4(Zep):
    queues_deletes = True
    reuses_scopes = False

    def __init__(self) -> None:
        self._graphs: dict[str, str] = {}

    def handlers(self) -> Mapping[str, Handler]:
        search = PagedSearch(owner="graph_uuid", default_count=_CAP, cap=_CAP, candidate=candidate)
        return {
            **{f"graph.search_{kind}": search for kind in KINDS},
            "agent.skill.search": _skills.search,
            "agent.get_context": _skills.get_context,
            "graph.get_context": _graph_context,
            "graph.query": _query,
            "thread.get_context": lambda call: finished_text(call, "thread.get_context", _INSTEAD),
            "thread.add_messages": adds_messages("thread.add_messages", _INSTEAD),
            "user.delete": delete(scope="user_uuid", also=_graph_of_user),
            "graph.delete": delete(scope="graph_uuid", also=_keys_of_graph),
            "agent.delete": delete(scope="agent_uuid"),
            "graph.edge.delete": delete(memory="edge_uuid"),
            "graph.node.delete": delete(memory="node_uuid", also=_edges_of_node),
            "graph.episode.delete": delete(memory="episode_uuid", also=_edges_of_episode),
            "graph.hyperedge.delete": delete(also=_edges_of_hyperedge),
            "graph.hyperedge.delete_edge": delete(memory="edge_uuid"),
        }

    def exchange_handlers(self) -> Mapping[str, Handler]:
        path = "thread.add_messages"
        return {path: AddMessages(self.handlers()[path], "thread_uuid", _graph_of_thread)}

    def searched_scope(self, scope: str) -> str:
        return self._graphs.get(scope, scope)

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        def edges(graph: str) -> Invoke:
            return Invoke(client.graph.search_edges, graph, query=query[:MAX_QUERY], page_size=min(k, _CAP))

        # A user who was deleted and made again has another graph.
        if (known := self._graphs.get(scope)) and (page := (yield from unless_missing(edges(known)))):
            return page
        graph = yield from self._find_graph(client, scope)
        return None if graph is None else (yield edges(graph))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        graph = yield from self._find_graph(client, scope)
        graph = graph or (yield Invoke(client.user.create, user_id=scope)).graph_uuid
        for data in episodes(messages):
            yield Invoke(client.graph.episode.add, graph, type="message", data=data)

    def forward(self, client: Any, delivery: Delivery) -> Flow[Mapping[str, Any] | None]:
        return _skills.report_use(client, delivery)

    def _find_graph(self, client: Any, scope: str) -> Flow[str | None]:
        """Zep 4 addresses a graph by UUID, while a scope is most often the application's id for a user."""
        ways = [Invoke(client.graph.lookup, user_id=scope), Invoke(client.graph.lookup, graph_id=scope)]
        for way in [*ways, Invoke(client.graph.get, scope)] if _UUID.fullmatch(scope) else ways:
            if (graph := (yield from unless_missing(way))) is not None:
                if len(self._graphs) >= _KNOWN_GRAPHS:
                    self._graphs.clear()
                self._graphs[scope] = graph.uuid_
                return str(graph.uuid_)
        self._graphs.pop(scope, None)
        return None


def _graph_context(call: Call) -> Flow[Any]:
    return finished_text(
        call,
        "graph.get_context",
        _INSTEAD,
        query=call.get("query"),
        scope=str(call.get("graph_uuid")),
        offered=lambda result: [candidate(item) for item in items_in(result.results)],
    )


def _query(call: Call) -> Flow[Any]:
    # It spans graphs, so there is no one scope whose erasure would take the query with it.
    yield Warn(f"Zep's graph.query is neither recorded nor re-ranked. Use {_INSTEAD} instead.")
    return (yield call)


def _graph_of_thread(client: Any, thread: str) -> Flow[str | None]:
    found = yield Invoke(client.thread.get, thread, request_options=_shared.brief_options())
    return found.graph_uuid or None


def _graph_of_user(call: Call) -> Flow[Forget]:
    user = yield Invoke(call.client.user.get, call.get("user_uuid"), request_options=_shared.brief_options())
    return Forget(scopes=[user.graph_uuid] if user.graph_uuid else [])


def _keys_of_graph(call: Call) -> Flow[Forget]:
    graph = yield Invoke(
        call.client.graph.get, call.get("graph_uuid"), request_options=_shared.brief_options()
    )
    return Forget(scopes=[key for key in (graph.uuid_, graph.user_uuid) if key])


def _edges_of_node(call: Call) -> Flow[Forget]:
    edges = yield from _list_edges(call, connected_node_uuids=[str(call.get("node_uuid"))])
    return Forget(memory_ids=[edge.uuid_ for edge in edges])


def _edges_of_episode(call: Call) -> Flow[Forget]:
    only = [str(call.get("episode_uuid"))]
    edges = yield from _list_edges(call, episode_uuids=only)
    # A fact with another source outlives the episode, and so must the verdicts on it.
    return Forget(memory_ids=[edge.uuid_ for edge in edges if edge.episode_uuids == only])


def _edges_of_hyperedge(call: Call) -> Flow[Forget]:
    keys = call.get("graph_uuid"), call.get("hyperedge_uuid")
    hyperedge = yield Invoke(call.client.graph.hyperedge.get, *keys, request_options=_shared.brief_options())
    return Forget(memory_ids=[edge.uuid_ for edge in hyperedge.edges or () if edge.uuid_])


def _list_edges(call: Call, **filters: list[str]) -> Flow[list[Any]]:
    edges: list[Any] = []
    options: dict[str, Any] = {"filters": filters, "request_options": _shared.brief_options()}
    for _ in range(_shared.MOST_LISTED // _CAP):
        page = yield Invoke(call.client.graph.edge.list, call.get("graph_uuid"), **options)
        edges += [edge for edge in page.items or () if edge.uuid_]
        if not (page.has_next and page.items) or page.response.next_cursor == options.get("cursor"):
            return edges
        options["cursor"] = page.response.next_cursor
    raise LookupError("Too many edges to list.")
