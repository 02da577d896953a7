"""Saves a corrected fact word for word, with no language model, as the kind of item that was searched."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from graphiti_core.driver.driver import GraphProvider
from graphiti_core.edges import EntityEdge
from graphiti_core.errors import EdgeNotFoundError, GroupsEdgesNotFoundError, NodeNotFoundError
from graphiti_core.helpers import validate_group_id
from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode
from graphiti_core.search.search_config_recipes import EDGE_HYBRID_SEARCH_RRF

from feedbackbridge.adapter import Candidate, Fact, Flow, Invoke, Listing, Written

from .. import _shared
from .._filing import context_for, inherited, new_words, search_context
from ._items import candidate

_PAGE_SIZE = 200
# By the name of each filter, what a new item takes from its first value.
_FILTERS = {
    "edge_types": "name",
    "node_labels": "label",
    "edge_source_node_uuids": "source",
    "edge_target_node_uuids": "target",
}


def filing(kind: str, scope: str | None, search_filter: Any) -> dict[str, Any]:
    """The context of one list of a search. It is empty for a plain search of edges."""
    passing = {
        ours: given[0] for name, ours in _FILTERS.items() if (given := getattr(search_filter, name, None))
    }
    return search_context(scope, kind=kind, filters=passing) if passing or kind != "edges" else {}


def write(client: Any, fact: Fact) -> Flow[Written]:
    validate_group_id(fact.scope)
    context = context_for(fact)
    driver, passing, now = _driver(client, fact.scope), context.get("filters") or {}, datetime.now(UTC)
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
        item = yield from _node(client, fact.scope, fact.text, old.labels if old else _labels(passing))
    else:
        item = yield from _edge(client, driver, fact, passing)
    yield Invoke(item.save, driver)
    return Written(item.uuid)


def nearest(client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
    config = EDGE_HYBRID_SEARCH_RRF.model_copy(update={"limit": k})
    found = yield from _shared.in_time(
        Invoke(client.search_, fact.text, config=config, group_ids=[fact.scope])
    )
    return [candidate(edge) for edge in found.edges]


def page_of(client: Any, scope: str, cursor: str | None) -> Flow[Listing]:
    try:
        edges = yield Invoke(EntityEdge.get_by_group_ids, _driver(client, scope), [scope], _PAGE_SIZE, cursor)
    except GroupsEdgesNotFoundError:
        return Listing([])
    return Listing([candidate(edge) for edge in edges], edges[-1].uuid if len(edges) == _PAGE_SIZE else None)


def _driver(client: Any, group: str) -> Any:
    """FalkorDB keeps each group in a graph of its own."""
    driver = client.driver
    return driver.clone(database=group) if driver.provider == GraphProvider.FALKORDB else driver


def _edge(client: Any, driver: Any, fact: Fact, passing: Mapping[str, Any]) -> Flow[EntityEdge]:
    old = yield from _replaced(EntityEdge, driver, fact)
    ends = {"source": passing.get("source"), "target": passing.get("target")}
    names, labels = {"source": "Correction", "target": "Fact"}, _labels(passing)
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


def _labels(passing: Mapping[str, Any]) -> list[str]:
    return [passing["label"]] if "label" in passing else []


def _replaced(kind: Any, driver: Any, fact: Fact) -> Flow[Any]:
    try:
        return (yield Invoke(kind.get_by_uuid, driver, fact.like)) if fact.like and fact.replaces else None
    except (EdgeNotFoundError, NodeNotFoundError):
        return None
