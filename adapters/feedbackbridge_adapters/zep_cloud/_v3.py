"""Zep 3: one search call with a limit, and no feedback route."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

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
    Written,
    rerank,
)

from .. import _marks, _shared
from .._filing import context_for
from . import _facts
from ._common import (
    KINDS,
    MAX_EPISODE,
    MAX_QUERY,
    Zep,
    candidate,
    delete,
    episodes,
    mark,
    no_such_graph,
    unless_missing,
)
from ._reads import Threads, finished_text, listings

_DEFAULT_COUNT = 10
_CAP = 50
_INSTEAD = "graph.search and feedbackbridge_adapters.zep_cloud.context_block"
_ADDING_MESSAGES = ("thread.add_messages", "thread.add_messages_batch")
_LISTINGS = """
    graph.edge.get graph.edge.get_by_graph_id graph.edge.get_by_user_id graph.episode.get
    graph.episode.get_by_graph_id graph.episode.get_by_user_id graph.episode.get_nodes_and_edges
    graph.episode.list_by_graph_id graph.episode.list_by_user_id graph.get_subgraph graph.node.get
    graph.node.get_by_graph_id graph.node.get_by_user_id graph.node.get_edges graph.node.get_episodes
    graph.node.get_neighbors graph.observation.get graph.observation.get_by_graph_id
    graph.observation.get_by_user_id graph.thread_summary.get_by_graph_id
    graph.thread_summary.get_by_user_id thread.get_summary user.get_node
"""


class Zep3(Zep):
    def __init__(self) -> None:
        self._threads = Threads("thread_id", "user_id", _INSTEAD, lastn=1)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "graph.search": _search,
            **listings(_LISTINGS, _scope),
            "thread.get_user_context": self._threads.context("thread.get_user_context"),
            **{path: self._threads.add_messages(path) for path in _ADDING_MESSAGES},
            "graph.add_fact_triple": _marks.unmarking("fact", stores=_added_triple),
            "graph.add": _marks.unmarking("data"),
            "graph.add_batch": _marks.unmarking("episodes"),
            "graph.edge.update": _marks.unmarking("fact"),
            "graph.node.update": _marks.unmarking("name", "summary"),
            "user.delete": delete(scope="user_id", personal=True),
            "graph.delete": delete(scope="graph_id"),
            "graph.edge.delete": delete(memory="uuid_"),
            "graph.node.delete": delete(memory="uuid_", also=_edges_of_node),
            "graph.episode.delete": delete(memory="uuid_", also=_edges_of_episode),
        }

    def exchange_handlers(self) -> Mapping[str, Handler]:
        return {path: self._threads.add_messages(path, records_answers=True) for path in _ADDING_MESSAGES}

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        search = Invoke(client.graph.search, query=query[:MAX_QUERY], user_id=scope, limit=min(k, _CAP))
        return (yield from unless_missing(search))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        if (yield from unless_missing(Invoke(client.user.get, scope))) is None:
            yield Invoke(client.user.add, user_id=scope)
        for data in episodes(messages):
            yield Invoke(
                client.graph.add, user_id=scope, type="message", data=data, request_options=_shared.ONCE
            )

    def write_fact(self, client: Any, fact: Fact) -> Flow[Written]:
        owner = _owner_of(fact)
        # A recall that `rank` made does not say which kind of owner its memories have.
        for key in [*owner, "graph_id"] if fact.like and not fact.context else [*owner]:
            holder = client.graph if key == "graph_id" else client.user
            if (yield from unless_missing(_shared.brief(holder.get, fact.scope))) is not None:
                owner = {key: fact.scope}
                break
        else:
            raise no_such_graph()
        context = context_for(fact)
        edge, metadata = yield from _facts.plan(
            fact, context, lambda kind, uuid: _shared.brief(getattr(client.graph, kind).get, uuid)
        )
        given = {**owner, **({"metadata": metadata} if metadata else {}), "request_options": _shared.ONCE}
        if edge is None:
            for data in _shared.pieces(fact.text, MAX_EPISODE):
                episode = yield Invoke(client.graph.add, type="text", data=data, **given)
            return Written(episode.uuid_ if context.get("kind") == "episodes" else None, queued=True)
        for end in ("source_node", "target_node"):
            given |= {f"{end}_{name}": value for name, value in edge.pop(end).items()}
        given |= {"edge_attributes": edge.pop("attributes")} if "attributes" in edge else {}
        reply = yield Invoke(client.graph.add_fact_triple, **edge, **given)
        return Written(reply.edge.uuid_ if reply.edge else None, queued=reply.task_id is not None)

    def nearest(self, client: Any, fact: Fact, k: int) -> Flow[Sequence[Candidate]]:
        options = {**_owner_of(fact), "query": fact.text[:MAX_QUERY], "limit": min(k, _CAP)}
        found = yield from unless_missing(_shared.brief(client.graph.search, **options))
        return [candidate(edge) for edge in getattr(found, "edges", None) or ()]

    def memories(self, client: Any, scope: str, cursor: Any) -> Flow[Listing]:
        """A user and a graph of one name are one scope, so both are listed."""
        method, after = cursor or ("get_by_user_id", None)
        options = {"limit": _CAP, **({"uuid_cursor": after} if after else {})}
        edges = (
            yield from unless_missing(Invoke(getattr(client.graph.edge, method), scope, **options))
        ) or []
        if edges and edges[-1].uuid_ != after:
            return Listing([candidate(edge) for edge in edges], (method, edges[-1].uuid_))
        return Listing([], ("get_by_graph_id", None) if method == "get_by_user_id" else None)


def _owner(call: Call) -> dict[str, str]:
    """The argument that names the graph."""
    named = ((name, call.get(name)) for name in ("user_id", "graph_id"))
    return next(({name: str(id_)} for name, id_ in named if id_ and id_ is not ...), {})


def _scope(call: Call) -> str | None:
    return next(iter(_owner(call).values()), None)


def _no_users(call: Call) -> list[str]:
    return [name for key, name in _owner(call).items() if key == "graph_id"]


def _owner_of(fact: Fact) -> dict[str, str]:
    return {"graph_id" if fact.context.get("graph_id") == fact.scope else "user_id": fact.scope}


def _filing(call: Call, kind: str) -> dict[str, Any]:
    graph_id = _owner(call).get("graph_id", "")
    return _facts.filing(kind, _scope(call), call.get("search_filters"), graph_id=graph_id)


def _search(call: Call) -> Flow[Any]:
    given = {name: value for name, value in call.kwargs.items() if value is not None and value is not ...}
    kind, query = given.get("scope", "edges"), call.get("query")
    scope = _scope(call)
    if kind not in KINDS:
        # The raw results say which memories are in the text.
        raw = yield call.replace(return_raw_results=True)
        recall = Rank(query, [], scope=scope, context=_filing(call, "edges"), no_users=_no_users(call))
        name = f"graph.search with scope={kind!r}"
        result, lists = yield from finished_text(raw, name, _INSTEAD, recall, raw)
        return result.model_copy(update=lists if given.get("return_raw_results") else dict.fromkeys(KINDS))
    return (
        yield from rerank(
            call,
            query=query,
            k=given.get("limit", _DEFAULT_COUNT),
            cap=_CAP,
            personal="user_id" in _owner(call),
            no_users=lambda _: _no_users(call),
            scope=scope,
            context=lambda _: _filing(call, kind),
            widen=lambda depth: call.replace(limit=depth),
            read=lambda result: [candidate(item) for item in getattr(result, kind) or ()],
            mark=_marks.in_list(kind, mark),
            rebuild=lambda result, shown: _shared.pick(result, kind, shown),
        )
    )


def _added_triple(call: Call, result: Any) -> Iterator[Stored]:
    if result.edge and (owner := _owner(call)):
        yield Stored([candidate(result.edge)], _scope(call) or "", owner, personal="user_id" in owner)


def _edges_of_node(call: Call) -> Flow[Forget]:
    edges = yield _shared.brief(call.client.graph.node.get_edges, call.get("uuid_"))
    return Forget(memory_ids=[edge.uuid_ for edge in edges])


def _edges_of_episode(call: Call) -> Flow[Forget]:
    episode = str(call.get("uuid_"))
    found = yield _shared.brief(call.client.graph.episode.get_nodes_and_edges, episode)
    # A fact with another source outlives the episode, and so must the verdicts on it.
    return Forget(memory_ids=[edge.uuid_ for edge in found.edges or () if edge.episodes == [episode]])
