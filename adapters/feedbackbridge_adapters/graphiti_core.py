"""Graphiti: the in-process graph engine. It is async only, and takes no feedback.

A widened call runs two searches, and embeds the query twice unless the caller passes `query_vector`.

A `group_id` may hold only ASCII letters, digits, `-` and `_`. On FalkorDB the limit applies to each group. A
delete with `tx=` may be rolled back, so it only warns.
"""

import asyncio
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from graphiti_core import Graphiti
from graphiti_core.driver.driver import GraphProvider
from graphiti_core.edges import EntityEdge
from graphiti_core.errors import EdgeNotFoundError, GroupsEdgesNotFoundError, NodeNotFoundError
from graphiti_core.helpers import validate_group_id
from graphiti_core.nodes import CommunityNode, EntityNode, EpisodeType, EpisodicNode
from graphiti_core.search.search_config import SearchConfig, SearchResults
from graphiti_core.search.search_config_recipes import (
    EDGE_HYBRID_SEARCH_NODE_DISTANCE,
    EDGE_HYBRID_SEARCH_RRF,
)
from graphiti_core.utils.datetime_utils import ensure_utc

from feedbackbridge.adapter import (
    Adapter,
    Call,
    Candidate,
    Fact,
    FetchMore,
    Flow,
    Forget,
    Handler,
    Invoke,
    Listing,
    Message,
    Rank,
    Stored,
    Warn,
    Widen,
    Written,
    is_count,
    require_version,
)

from . import _marks, _shared
from ._filing import context_for, inherited, moment, new_words, search_context

__all__: list[str] = []

# Each list in a `SearchResults`, and the list of scores beside it.
_SCORES = {
    "edges": "edge_reranker_scores",
    "nodes": "node_reranker_scores",
    "episodes": "episode_reranker_scores",
    "communities": "community_reranker_scores",
}
_SEARCHABLE = ("edges.entity", "nodes.entity", "nodes.episode", "nodes.community")
_LISTINGS = (
    *(
        f"{space}.{method}"
        for space in _SEARCHABLE
        for method in ("get_by_uuid", "get_by_uuids", "get_by_group_ids")
    ),
    *("edges.entity.get_between_nodes", "edges.entity.get_by_node_uuid", "get_nodes_and_edges_by_episode"),
    *("nodes.episode.get_by_entity_node_uuid", "nodes.episode.retrieve_episodes", "retrieve_episodes"),
)

# By kind and group, then by id: each item and its score. Empty lists are left out.
_Lists = dict[tuple[str, str | None], dict[str, tuple[Any, float | None]]]
_PAGE_SIZE = 200
# By the name of each filter, what a new item takes from its first value.
_FILTERS = {
    "edge_types": "name",
    "node_labels": "label",
    "edge_source_node_uuids": "source",
    "edge_target_node_uuids": "target",
}
_mark = _marks.on_field("fact", "content", "summary", "name")


def adapter_for(client: object) -> Adapter:
    require_version("graphiti-core", at_least=(0, 31), below=(1,))
    _shared.require_client(client, "Graphiti", Graphiti)
    return _Graphiti()


class _Graphiti(Adapter):
    name = "graphiti"

    def handlers(self) -> Mapping[str, Handler]:
        deletes = {
            f"{space}.{method}": partial(_delete, space)
            for space in _SEARCHABLE
            for method in ("delete", "delete_by_uuids", "delete_by_group_id")
            if (space, method) != ("edges.entity", "delete_by_group_id")
        }
        texts = ("episode_body", "bulk_episodes", "source_node", "edge", "target_node")
        add = _marks.unmarking(*texts, stores=_added)
        return {
            "search": _search_edges,
            "search_": _search_all,
            **dict.fromkeys(_LISTINGS, _marks.listing(_candidate_if_item, _mark)),
            **dict.fromkeys(("add_episode", "add_episode_bulk", "add_triplet"), add),
            **{f"{space}.save": _marks.unmarking("edge", "node") for space in _SEARCHABLE},
            **{f"{space}.save_bulk": _marks.unmarking("edges", "nodes") for space in _SEARCHABLE},
            "remove_episode": _remove_episode,
            **deletes,
        }

    def place(self, client: Any) -> str:
        driver = client.driver
        if driver.provider == GraphProvider.KUZU:
            path = str(driver.db.database_path)
            return "" if path == ":memory:" else path
        if driver.provider == GraphProvider.FALKORDB:
            address = driver.client.connection.connection_pool.connection_kwargs
            return f"{address.get('host')}:{address.get('port')}"
        return (
            f"{driver.client._pool.address} {driver._database}"
            if driver.provider == GraphProvider.NEO4J
            else ""
        )

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        return (yield Invoke(client.search, query, group_ids=[scope], num_results=k))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        return (
            yield Invoke(
                client.add_episode,
                name="Conversation",
                episode_body=_shared.transcript(messages),
                source_description="chat",
                reference_time=datetime.now(UTC),
                group_id=scope,
            )
        )

    def write_fact(self, client: Any, fact: Fact) -> Flow[Written]:
        validate_group_id(fact.scope)
        context = context_for(fact)
        driver, passing, now = _driver(client, fact.scope), context.get("filters") or {}, datetime.now(UTC)
        labels = [passing["label"]] if "label" in passing else []
        item: Any
        if context.get("kind") == "episodes":
            described: dict[str, Any] = {
                "name": "Correction",
                "source": EpisodeType.text,
                "source_description": "correction",
            }
            item = EpisodicNode(content=fact.text, group_id=fact.scope, valid_at=now, **described)
        elif context.get("kind") == "nodes":
            old = yield from _replaced(EntityNode, driver, fact)
            item = yield from _node(client, fact.scope, fact.text, old.labels if old else labels)
        else:
            item = yield from _edge(client, driver, fact, passing, labels)
        yield Invoke(item.save, driver)
        return Written(item.uuid)

    def nearest(self, client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
        config = _limited(EDGE_HYBRID_SEARCH_RRF, k)
        found = yield from _shared.in_time(
            Invoke(client.search_, fact.text, config=config, group_ids=[fact.scope])
        )
        return [_candidate(edge) for edge in found.edges]

    def memories(self, client: Any, scope: str, cursor: str | None) -> Flow[Listing]:
        try:
            edges = yield Invoke(
                EntityEdge.get_by_group_ids, _driver(client, scope), [scope], _PAGE_SIZE, cursor
            )
        except GroupsEdgesNotFoundError:
            return Listing([])
        return Listing(
            [_candidate(edge) for edge in edges], edges[-1].uuid if len(edges) == _PAGE_SIZE else None
        )


def _search_edges(call: Call) -> Flow[Any]:
    given = _arguments(call)
    if given is None or not is_count(given.get("num_results")):
        return (yield call)
    if getattr(call.function, "__func__", None) is not Graphiti.search:
        return (yield from _search_overridden(call))
    # `search` writes its limit into a recipe that the whole process shares, so concurrent calls get each
    # other's counts. `search_` with a copy of that recipe is the same search without the race.
    centred = given["center_node_uuid"] is not None
    recipe = EDGE_HYBRID_SEARCH_NODE_DISTANCE if centred else EDGE_HYBRID_SEARCH_RRF
    k = given.pop("num_results")
    # On FalkorDB Graphiti adds a `driver` of its own.
    given = {name: value for name, value in given.items() if value is not None}
    results = yield from _rerank(
        call, k, lambda limit: Invoke(Graphiti.search_, call.client, config=_limited(recipe, limit), **given)
    )
    return results.edges


def _search_overridden(call: Call) -> Flow[Any]:
    """The override must run, and a wider limit given to it would end up in the shared recipe."""
    yield Warn(
        "This Graphiti overrides `search`, so its results are re-ranked without fetching more, and a "
        "withheld edge leaves its slot empty. Call `search_` to have slots refilled."
    )
    edges = yield call
    shown = yield Rank(call.get("query"), [_candidate(edge) for edge in edges], scope=_scope(call))
    return _marks.shown_of(edges, shown, _mark)


def _search_all(call: Call) -> Flow[Any]:
    config = (_arguments(call) or {}).get("config")
    if not isinstance(config, SearchConfig) or not is_count(config.limit):
        return (yield call)
    return (
        yield from _rerank(call, config.limit, lambda limit: call.replace(config=_limited(config, limit)))
    )


def _arguments(call: Call) -> dict[str, Any] | None:
    """With defaults filled in. None if Graphiti is going to refuse them."""
    try:
        bound = inspect.signature(call.function).bind(*call.args, **call.kwargs)
    except TypeError:
        return None
    bound.apply_defaults()
    return dict(bound.arguments)


def _limited(config: SearchConfig, limit: int) -> SearchConfig:
    return config.model_copy(update={"limit": limit})


def _scope(call: Call) -> str | None:
    groups = call.get("group_ids") or ()
    return next(iter(groups)) if len(groups) == 1 else None


def _rerank(call: Call, k: int, fetch: Callable[[int], Invoke]) -> Flow[SearchResults]:
    """Ranks each list on its own, and fetches again for those that withholding leaves short."""
    # FalkorDB searches each group apart, so the limit holds per group.
    per_group = call.client.clients.driver.provider == GraphProvider.FALKORDB and bool(call.get("group_ids"))
    depth = yield Widen(k)
    # Graphiti fuses pools of twice the limit, so a wider search is also in another order. The caller's
    # own search therefore stays the baseline, and the wider one only adds to its end.
    if depth == k:
        results, deeper = (yield fetch(k)), None
    else:
        results, deeper = yield Invoke(_both, fetch(k), fetch(depth))
    own = _lists(results, per_group)
    wider = _lists(deeper, per_group) if deeper else {}
    pending = list({**own, **wider}) or [("edges", None)]
    shown: _Lists = {key: {} for key in pending}
    while True:
        if depth > k and not deeper:
            yield _shared.not_fetched("Graphiti")
        next_depth = depth
        for key in list(pending):
            first, more = own.get(key, {}), wider.get(key, {})
            hits = [*first.values(), *(hit for id_, hit in more.items() if id_ not in first)]
            order = yield Rank(
                call.get("query"),
                [_candidate(*hit) for hit in hits],
                k=k,
                scope=key[1] or _scope(call),
                deeper=bool(deeper) and len(more) >= depth and Widen(depth),
                context=_context_of(key[0], key[1] or _scope(call), call.get("search_filter")),
            )
            if isinstance(order, FetchMore):
                next_depth = order.depth
            else:
                items = _marks.marked([item for item, _ in hits], order.marks, _mark)
                shown[key] = {items[n].uuid: (items[n], hits[n][1]) for n in order}
                pending.remove(key)
        if not pending:
            return _rebuild(results, shown)
        depth = next_depth
        if deeper := (yield from _shared.attempt(_shared.in_time(fetch(depth)))):
            wider = _lists(deeper, per_group)


async def _both(own: Invoke, wider: Invoke) -> tuple[SearchResults, SearchResults | None]:
    """Runs them at the same time. Only the caller's own search may fail their call, or hold it up long."""

    async def quietly() -> Any:
        with suppress(Exception):
            return await wider.function(*wider.args, **wider.kwargs)

    task = asyncio.create_task(quietly())
    try:
        results = await own.function(*own.args, **own.kwargs)
        done, _ = await asyncio.wait([task], timeout=_shared.REQUEST_SECONDS)
        return results, task.result() if done else None
    finally:
        task.cancel()


def _lists(results: SearchResults, per_group: bool) -> _Lists:
    lists: _Lists = {}
    for kind, scores_name in _SCORES.items():
        items, scores = getattr(results, kind), getattr(results, scores_name)
        # The node-distance reranker gives edges one score per source node, which pairs with nothing.
        paired = scores if len(scores) == len(items) else [None] * len(items)
        for item, score in zip(items, paired, strict=True):
            lists.setdefault((kind, item.group_id if per_group else None), {})[item.uuid] = item, score
    return lists


def _rebuild(results: SearchResults, shown: _Lists) -> SearchResults:
    changes: dict[str, Any] = {}
    for kind, scores_name in _SCORES.items():
        hits = [hit for key, part in shown.items() if key[0] == kind for hit in part.values()]
        changes[kind] = [item for item, _ in hits]
        if None not in (scores := [score for _, score in hits]):
            changes[scores_name] = scores
    return results.model_copy(update=changes)


def _added(call: Call, result: Any) -> Iterator[Stored]:
    # The edges that the write has ended are among them.
    facts = [each for each in map(_candidate, result.edges) if not each.invalidated]
    for group in dict.fromkeys(each.owner for each in facts):
        yield Stored([each for each in facts if each.owner == group], group or "")


def _remove_episode(call: Call) -> Flow[Any]:
    """Graphiti also removes the edges and nodes that no other episode supports, without saying which."""
    episode = call.get("episode_uuid")
    listing = Invoke(call.client.get_nodes_and_edges_by_episode, [episode])
    before = yield from _shared.attempt(_shared.in_time(listing))
    yield Forget([episode], expected=True)
    result = yield call
    gone = (yield from _shared.attempt(_gone(call.client.driver, before))) if before else None
    if gone is None:
        yield _shared.not_listed("Graphiti")
    yield Forget(memory_ids=[episode, *(gone or ())])
    return result


def _gone(driver: Any, before: SearchResults) -> Flow[list[str]]:
    gone: list[str] = []
    for kind, items in ((EntityEdge, before.edges), (EntityNode, before.nodes)):
        if ids := [item.uuid for item in items]:
            left = yield from _shared.in_time(Invoke(kind.get_by_uuids, driver, ids))
            gone += set(ids) - {item.uuid for item in left}
    return gone


def _delete(space: str, call: Call) -> Flow[Any]:
    given = _arguments(call)
    if given is None:
        return (yield call)
    if given.get("tx") is not None:
        yield Warn("A Graphiti delete in a transaction may be rolled back, so the ledger keeps its records.")
        return (yield call)
    named, listing = Forget(), None
    if "group_id" not in given:
        ids = list(given["uuids"]) if "uuids" in given else [(given.get("node") or given["edge"]).uuid]
        named, listing = Forget(ids), _edges_of(call.client, ids) if space == "nodes.entity" else None
    elif space == "nodes.entity":
        # Every fact of the group goes with its entities.
        named = Forget(scopes=[given["group_id"]])
    else:
        listing = _nodes_of(call.client, space, given["group_id"])
    return (yield from _shared.deleting(call, "Graphiti", named, listing))


def _edges_of(client: Any, node_ids: Sequence[str]) -> Flow[Forget]:
    edges = []
    for node_id in node_ids:
        edges += yield from _shared.in_time(Invoke(EntityEdge.get_by_node_uuid, client.driver, node_id))
    return Forget([edge.uuid for edge in edges])


def _nodes_of(client: Any, space: str, group_id: str) -> Flow[Forget]:
    nodes = getattr(client.nodes, space.removeprefix("nodes."))
    listed = yield from _shared.in_time(Invoke(nodes.get_by_group_ids, [group_id]))
    return Forget([node.uuid for node in listed])


def _context_of(kind: str, scope: str | None, search_filter: Any) -> dict[str, Any]:
    """The context of one list of a search. It is empty for a plain search of edges."""
    passing = {
        ours: given[0] for name, ours in _FILTERS.items() if (given := getattr(search_filter, name, None))
    }
    return search_context(scope, kind=kind, filters=passing) if passing or kind != "edges" else {}


# A corrected fact is saved word for word, with no language model, as the kind of item that was searched.


def _driver(client: Any, group: str) -> Any:
    """FalkorDB keeps each group in a graph of its own."""
    driver = client.driver
    return driver.clone(database=group) if driver.provider == GraphProvider.FALKORDB else driver


def _edge(
    client: Any, driver: Any, fact: Fact, passing: Mapping[str, Any], labels: list[str]
) -> Flow[EntityEdge]:
    old = yield from _replaced(EntityEdge, driver, fact)
    ends = {"source": passing.get("source"), "target": passing.get("target")}
    names = {"source": "Correction", "target": "Fact"}
    if old:
        # The old target is most often what was corrected: "lives in Porto" must not point at Lisbon.
        target = yield Invoke(EntityNode.get_by_uuid, driver, old.target_node_uuid)
        stays = ends["target"] or target.name in fact.text
        ends = {"source": old.source_node_uuid, "target": target.uuid if stays else None}
        names["target"], labels = new_words(old.fact, fact.text)[:100] or "Fact", target.labels
    now = datetime.now(UTC)
    # Embedded before anything is saved, so that an embedder that fails leaves nothing behind.
    embedding = yield Invoke(client.embedder.create, input_data=[fact.text.replace("\n", " ")])
    for end in [end for end, uuid in ends.items() if not uuid]:
        node = yield from _node(client, fact.scope, names[end], labels)
        yield Invoke(node.save, driver)
        ends[end] = node.uuid
    return EntityEdge(
        source_node_uuid=str(ends["source"]),
        target_node_uuid=str(ends["target"]),
        group_id=fact.scope,
        name=old.name if old else passing.get("name", "RELATES_TO"),
        fact=fact.text,
        fact_embedding=embedding,
        attributes=inherited(old.attributes, old.fact, fact.text) if old else {},
        created_at=now,
        valid_at=now,
    )


def _node(client: Any, group: str, name: str, labels: list[str]) -> Flow[EntityNode]:
    node = EntityNode(name=name, group_id=group, labels=labels)
    yield Invoke(node.generate_name_embedding, client.embedder)
    return node


def _replaced(kind: Any, driver: Any, fact: Fact) -> Flow[Any]:
    try:
        return (yield Invoke(kind.get_by_uuid, driver, fact.like)) if fact.like and fact.replaces else None
    except (EdgeNotFoundError, NodeNotFoundError):
        return None


def _candidate(item: Any, score: float | None = None) -> Candidate:
    invalidated = False
    if isinstance(item, EntityEdge):
        text, ends = item.fact, ensure_utc(item.invalid_at)
        invalidated = item.expired_at is not None or (ends is not None and ends <= datetime.now(UTC))
    elif isinstance(item, EpisodicNode):
        text = item.content
    else:
        text = f"{item.name}: {item.summary}" if item.summary else item.name
    created_at = moment(item.created_at)
    return Candidate(
        item.uuid, text, score, owner=item.group_id, invalidated=invalidated, created_at=created_at
    )


def _candidate_if_item(part: Any) -> Candidate | None:
    return (
        _candidate(part) if isinstance(part, EntityEdge | EntityNode | EpisodicNode | CommunityNode) else None
    )
