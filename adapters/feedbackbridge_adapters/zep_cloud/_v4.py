"""Zep 4: a pager for each kind of item in a graph, and Agent Skills."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from feedbackbridge.adapter import (
    Call,
    Candidate,
    Fact,
    Flow,
    Forget,
    Handler,
    Invoke,
    Listing,
    Message,
    Rank,
    Stored,
    Warn,
    WriteRefusedError,
    Written,
)

from .. import _marks, _shared
from . import _facts, _skills
from ._common import (
    KINDS,
    MAX_EPISODE,
    MAX_QUERY,
    Zep,
    candidate,
    candidate_if_item,
    delete,
    episodes,
    mark,
    no_such_graph,
    unless_missing,
)
from ._paging import PagedSearch
from ._reads import Threads, finished_text, listings

_CAP = 50
_KNOWN_GRAPHS = 10_000
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_INSTEAD = "graph.search_edges and feedbackbridge_adapters.zep_cloud.context_block"
_LISTINGS = """
    graph.edge.get graph.edge.list graph.node.get graph.node.list graph.node.list_neighbors
    graph.episode.get graph.episode.list graph.episode.list_for_document graph.hyperedge.get
    graph.hyperedge.list graph.observation.get graph.observation.list graph.thread_summary.list
    graph.get_subgraph thread.get_summary thread.list_episodes user.get_node
"""


class _Owner(NamedTuple):
    name: str
    is_user: bool


class Zep4(Zep):
    queues_deletes = True
    reuses_scopes = False
    forward = staticmethod(_skills.report_use)

    def __init__(self) -> None:
        self._graphs = _shared.Remembered[str | None](_KNOWN_GRAPHS)
        self._owners = _shared.Remembered[_Owner](2 * _KNOWN_GRAPHS)
        self._threads = Threads("thread_uuid", "graph_uuid", _INSTEAD)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            **{f"graph.search_{kind}": _search(kind) for kind in KINDS},
            **listings(_LISTINGS, lambda call: call.get("graph_uuid")),
            "agent.skill.search": _skills.search,
            "agent.get_context": _skills.get_context,
            "graph.get_context": _graph_context,
            "graph.query": _query,
            "thread.get_context": self._threads.context("thread.get_context"),
            "thread.add_messages": self._threads.add_messages("thread.add_messages"),
            "graph.edge.add": _marks.unmarking("edges", stores=_written_edges),
            "graph.edge.update": _marks.unmarking("fact", stores=_written_edges),
            "graph.episode.add": _marks.unmarking("data"),
            "graph.node.add": _marks.unmarking("nodes"),
            "graph.node.update": _marks.unmarking("name", "summary"),
            "graph.hyperedge.update": _marks.unmarking("fact"),
            "batch.add_items": _marks.unmarking("items"),
            "graph.lookup": self._looks_up_graph,
            **dict.fromkeys(("user.create", "user.get", "user.lookup"), self._gives_user),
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
        return {path: self._threads.add_messages(path, records_answers=True)}

    def searched_scope(self, scope: str) -> str:
        return self._graphs.get(scope) or scope

    def owner_of(self, scope: str) -> str | None:
        return owner.name if (owner := self._owners.get(scope)) else None

    def is_no_users(self, scope: str) -> bool:
        return (owner := self._owners.get(scope)) is not None and not owner.is_user

    def find_owner(self, client: Any, scope: str, user: str) -> Flow[str | None]:
        if self._owners.get(scope) == _Owner(user, is_user=True):
            return user
        graph = yield from unless_missing(_shared.brief(client.graph.get, scope))
        if graph is None:
            return ""
        if not graph.user_uuid:
            if graph.graph_id:  # by which it is erased
                self._note_owner(graph.graph_id, scope, is_user=False)
            return graph.graph_id or ""
        # The application may know its users by Zep's UUIDs.
        if user == graph.user_uuid:
            return user
        found = yield _shared.brief(client.user.get, graph.user_uuid)
        return str(found.user_id or graph.user_uuid)

    def _looks_up_graph(self, call: Call) -> Flow[Any]:
        graph = yield call
        # An argument that the caller left out may be the SDK's `...`.
        for key in ("user_id", "graph_id"):
            if isinstance(name := call.get(key), str):
                self._note_owner(name, graph.uuid_, graph.user_uuid, is_user=key == "user_id")
        return graph

    def _gives_user(self, call: Call) -> Flow[Any]:
        user = yield call
        if user.user_id:
            self._note_owner(user.user_id, user.graph_uuid, user.uuid_, is_user=True)
        return user

    def _note_owner(self, name: str, *keys: str | None, is_user: bool) -> None:
        """A graph can be searched by its own UUID or by its user's."""
        for key in filter(None, keys):
            self._owners.put(key, _Owner(name, is_user))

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

    def write_fact(self, client: Any, fact: Fact) -> Flow[Written]:
        """The SDK's retries are safe here: they repeat an idempotency key."""
        if (found := (yield from _graph_of_scope(client, fact.scope))) is None:
            raise no_such_graph()
        # The search may have been of another graph, whose filters say nothing of this one.
        graph, searched = found.uuid_, fact.context.get("searched")
        context = fact.context if searched and searched in (graph, found.user_uuid) else {}

        def get(kind: str, uuid: str) -> Invoke:
            return _shared.brief(getattr(client.graph, kind).get, graph, uuid)

        edge, metadata = yield from _facts.plan(fact, context, get)
        labels = {"metadata": metadata} if metadata else {}
        if edge is None:
            for data in _shared.pieces(fact.text, MAX_EPISODE):
                reply = yield Invoke(client.graph.episode.add, graph, type="text", data=data, **labels)
            added = [reply.episode] if reply.episode and context.get("kind") == "episodes" else []
        else:
            reply = yield Invoke(client.graph.edge.add, graph, edges=[edge | labels])
            added = reply.edges or []
        if getattr(reply.task, "status", None) == "failed":
            raise WriteRefusedError("Zep answered, but its task to store the fact failed.")
        return Written(added[0].uuid_ if added else None, queued=True)

    def nearest(self, client: Any, fact: Fact, k: int) -> Flow[Sequence[Candidate]]:
        if (graph := (yield from _graph_of_scope(client, fact.scope))) is None:
            return []
        search, query = client.graph.search_edges, fact.text[:MAX_QUERY]
        page = yield _shared.brief(search, graph.uuid_, query=query, page_size=min(k, _CAP))
        return [candidate(edge) for edge in page.items or ()]

    def memories(self, client: Any, scope: str, cursor: Any) -> Flow[Listing]:
        graph, place = cursor or ((yield from self._find_graph(client, scope)), None)
        if graph is None:
            return Listing([])
        page = yield Invoke(client.graph.edge.list, graph, cursor=place)
        more = page.has_next and page.items and page.response.next_cursor != place
        found = [replace(candidate(edge), owner=graph) for edge in page.items or ()]
        return Listing(found, (graph, page.response.next_cursor) if more else None)

    def _find_graph(self, client: Any, scope: str) -> Flow[str | None]:
        """Zep 4 addresses a graph by UUID, while a scope is most often the application's id for a user."""
        ways = [Invoke(client.graph.lookup, user_id=scope), Invoke(client.graph.lookup, graph_id=scope)]
        by_uuid = [Invoke(client.graph.get, scope)] if _UUID.fullmatch(scope) else []
        graph = yield from unless_missing(*ways, *by_uuid)
        uuid = str(graph.uuid_) if graph else None
        self._graphs.put(scope, uuid)
        return uuid


def _search(kind: str) -> PagedSearch:
    return PagedSearch(
        owner="graph_uuid",
        default_count=_CAP,
        cap=_CAP,
        candidate=candidate,
        mark=mark,
        context=lambda call, _: _filing(call, kind),
    )


def _filing(call: Call, kind: str) -> dict[str, Any]:
    return _facts.filing(kind, str(call.get("graph_uuid")), call.get("filters"))


def _graph_context(call: Call) -> Flow[Any]:
    # The results say which memories are in the text, and whose graph it is.
    given = yield call.replace(include_results=True)
    recall = Rank(call.get("query"), [], scope=str(call.get("graph_uuid")), context=_filing(call, "edges"))
    result, lists = yield from finished_text(given, "graph.get_context", _INSTEAD, recall, given.results)
    wanted = given.results and call.get("include_results") is True
    return result.model_copy(update={"results": given.results.model_copy(update=lists) if wanted else None})


def _query(call: Call) -> Flow[Any]:
    # It spans graphs, so there is no one scope whose erasure would take the query with it.
    yield Warn(f"Zep's graph.query is neither recorded nor re-ranked. Use {_INSTEAD} instead.")
    return (yield from _marks.listed((yield call), candidate_if_item, mark))


def _written_edges(call: Call, result: Any) -> Iterator[Stored]:
    edges = getattr(result, "edges", [result] if isinstance(call.get("fact"), str) else None) or ()
    yield Stored([candidate(edge) for edge in edges if edge.uuid_ and edge.fact], str(call.get("graph_uuid")))


def _graph_of_scope(client: Any, scope: str) -> Flow[Any]:
    """Never by a graph's id: a user who happens to share that name has no say in the graph."""
    by_uuid = [_shared.brief(client.graph.get, scope)] if _UUID.fullmatch(scope) else []
    return unless_missing(*by_uuid, _shared.brief(client.graph.lookup, user_id=scope))


def _graph_of_user(call: Call) -> Flow[Forget]:
    user = yield _shared.brief(call.client.user.get, call.get("user_uuid"))
    return Forget(scopes=[user.graph_uuid] if user.graph_uuid else [])


def _keys_of_graph(call: Call) -> Flow[Forget]:
    graph = yield _shared.brief(call.client.graph.get, call.get("graph_uuid"))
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
    hyperedge = yield _shared.brief(call.client.graph.hyperedge.get, *keys)
    return Forget(memory_ids=[edge.uuid_ for edge in hyperedge.edges or () if edge.uuid_])


def _list_edges(call: Call, **filters: list[str]) -> Flow[list[Any]]:
    edges: list[Any] = []
    options: dict[str, Any] = {"filters": filters}
    for _ in range(_shared.MOST_LISTED // _CAP):
        page = yield _shared.brief(call.client.graph.edge.list, call.get("graph_uuid"), **options)
        edges += [edge for edge in page.items or () if edge.uuid_]
        if not (page.has_next and page.items) or page.response.next_cursor == options.get("cursor"):
            return edges
        options["cursor"] = page.response.next_cursor
    raise LookupError("Too many edges to list.")
