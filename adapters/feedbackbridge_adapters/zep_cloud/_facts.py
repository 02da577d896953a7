"""Works out how a corrected fact is stored in a graph, for both versions.

It is added as an edge, word for word, where the search was of edges. Zep derives nodes, observations and
summaries from episodes, so after any other search it is added as an episode of plain text.
"""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from feedbackbridge.adapter import Fact, Flow, Invoke

from .._filing import inherited, new_words, search_context
from ._common import unless_missing

# Zep 3's limits, which we assume for Zep 4.
_LONGEST_FACT = 250
_LONGEST_NAME = 50
_MOST_METADATA = 10
_SATISFIED_BY_OPERAND = ("eq", "in", "contains", "gte", "lte", "=", ">=", "<=")


def filing(kind: str, scope: str | None, filters: Any, **owner: str) -> dict[str, Any]:
    """The context of a search. `owner` is the argument that named the graph, where a user is not implied."""
    given = _plain(filters)
    first = {name: next(iter(given.get(name) or ()), None) for name in ("edge_types", "node_labels")}
    passing = {
        "metadata": _passing(given.get("metadata_filters") or given.get("episode_metadata_filters")),
        "attributes": _passing({"filters": given.get("property_filters")}),
        "edge_type": first["edge_types"],
        "node_label": first["node_labels"],
        "source": next(iter(given.get("source_node_uuids") or given.get("connected_node_uuids") or ()), None),
        "target": next(iter(given.get("target_node_uuids") or ()), None),
    }
    passing = {name: value for name, value in passing.items() if value}
    return search_context(scope, kind=None if kind == "edges" else kind, filters=passing, **owner)


def plan(
    fact: Fact, context: Mapping[str, Any], get: Callable[[str, str], Invoke]
) -> Flow[tuple[dict[str, Any] | None, dict[str, Any]]]:
    """Gives the edge to add, or None for an episode, and the metadata. `get` fetches an item by kind.

    The edge is in Zep 4's form, where each end is a node's `uuid`, or the `name` and `labels` of a new one.
    """
    kind, passing = context.get("kind", "edges"), context.get("filters") or {}
    old = episode = None
    if fact.like and fact.replaces and kind == "episodes":
        old = episode = yield from unless_missing(get("episode", fact.like))
    elif fact.like and fact.replaces and kind == "edges":
        old = yield from unless_missing(get("edge", fact.like))
        # An edge has the metadata of the episode that it came from.
        if sources := getattr(old, "episode_uuids", None) or getattr(old, "episodes", None):
            episode = yield from unless_missing(get("episode", sources[0]))
    old_text = getattr(old, "fact", None) or getattr(old, "content", None) or ""
    metadata = _merged(passing.get("metadata"), getattr(episode, "metadata", None), old_text, fact.text)
    metadata = dict(list(metadata.items())[:_MOST_METADATA])
    if kind != "edges" or len(fact.text) > _LONGEST_FACT:
        return None, metadata
    attributes = _merged(passing.get("attributes"), getattr(old, "attributes", None), old_text, fact.text)
    attributes = {key: value for key, value in attributes.items() if isinstance(value, str | int | float)}
    source = getattr(old, "source_node_uuid", None) or passing.get("source")
    edge = {
        "fact": fact.text,
        "fact_name": getattr(old, "name", None) or passing.get("edge_type") or "RELATES_TO",
        "source_node": _node(source, "Correction", passing),
        "target_node": _target(old, fact.text, passing),
        "valid_at": datetime.now(UTC).isoformat(),
    }
    return edge | ({"attributes": attributes} if attributes else {}), metadata


def _target(old: Any, text: str, passing: Mapping[str, Any]) -> dict[str, Any]:
    """The old edge's target is most often what was corrected: "lives in Porto" must not point at Lisbon."""
    if old is None:
        return _node(passing.get("target"), "Fact", passing)
    if passing.get("target") or (old.target_node_name and old.target_node_name in text):
        return {"uuid": old.target_node_uuid}
    name = new_words(old.fact or "", text)
    label = next((each for each in old.target_node_labels or () if each != "Entity"), None)
    return _node(None, name if 0 < len(name) <= _LONGEST_NAME else "Fact", {"node_label": label, **passing})


def _node(uuid: str | None, name: str, passing: Mapping[str, Any]) -> dict[str, Any]:
    label = passing.get("node_label")
    return {"uuid": uuid} if uuid else {"name": name, **({"labels": [label]} if label else {})}


def _merged(passing: Mapping[str, Any] | None, own: Any, old: str, new: str) -> dict[str, Any]:
    """The old item's own values win, since it passed the filter with them."""
    return {**(passing or {}), **inherited(own, old, new, filtered=passing or ())}


def _passing(group: Any) -> dict[str, Any]:
    """Values that pass a group of conditions."""
    group = _plain(group)
    found: list[dict[str, Any]] = []
    for condition in map(_plain, group.get("filters") or ()):
        operator = condition.get("operator") or condition.get("comparison_operator") or "eq"
        value = condition.get("value", condition.get("property_value"))
        value = next(iter(value), None) if isinstance(value, list | tuple) else value
        if str(operator).lower() in _SATISFIED_BY_OPERAND and value is not None:
            found.append({str(condition.get("property_name")): value})
    found += [part for inner in group.get("groups") or () if (part := _passing(inner))]
    return {
        key: value
        for part in found[: 1 if group.get("type") == "or" else None]
        for key, value in part.items()
    }


def _plain(given: Any) -> Mapping[str, Any]:
    """The SDKs take a model or a dict."""
    return given if isinstance(given, Mapping) else getattr(given, "__dict__", {})
