"""Writes a corrected fact into the dataset and node sets of what it replaces, and looks through a dataset."""

import json
from collections.abc import Mapping
from typing import Any

from feedbackbridge.adapter import Call, Candidate, Fact, Flow, Invoke, Listing, WriteRefusedError, Written

from .._filing import context_for, inherited, search_context
from ._scopes import Backend, current_backend, look_up
from ._shapes import as_list, is_nothing_stored, passage, split

_NEAR = 100
_FIRST_PAGE = 500


def filing(call: Call, scope: str) -> dict[str, Any]:
    """The context of one dataset's search. It is empty for a plain one."""
    node_sets = as_list(call.get("node_name"))
    all_sets = node_sets and call.get("node_name_filter_operator") == "AND"
    # Without access control the scope names no dataset.
    asked = [] if scope else as_list(call.get("dataset_ids") or call.get("datasets"))
    return search_context(scope, node_sets=node_sets, all_sets=all_sets, dataset=asked and str(asked[0]))


def write(client: Any, fact: Fact) -> Flow[Written]:
    backend, context = current_backend(), context_for(fact)
    if (dataset_id := (yield from _dataset(backend, fact.scope, context))) is None:
        raise WriteRefusedError("Cognee has no dataset of that name, and a correction creates none.")
    node_sets, metadata, old = context.get("node_sets") or [], {}, None
    if fact.like and fact.replaces:
        # A server cannot fetch a chunk by its id, but a correction is worded much like it.
        near = yield from look_up(_chunks, backend, dataset_id, fact.text, _NEAR, node_sets)
        old = next((hit for hit in near if str(hit["id"]) == fact.like), None)
    if old:
        node_sets, stored = as_list(old.get("belongs_to_set")), old.get("external_metadata") or {}
        metadata = inherited(
            json.loads(stored) if isinstance(stored, str) else stored, old["text"], fact.text
        )
        metadata.pop("node_set", None)
    elif len(node_sets) > 1 and not context.get("all_sets"):
        raise WriteRefusedError("The search took any of several node sets, so the fact could belong to any.")
    if (yield Invoke(backend.remember, dataset_id, fact.text, node_sets, metadata)) == "errored":
        raise WriteRefusedError("Cognee answered, but could not process the fact.")
    return Written()


def nearest(client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
    backend, context = current_backend(), context_for(fact)
    if (dataset_id := (yield from _dataset(backend, fact.scope, context))) is None:
        return []
    hits = yield from look_up(_chunks, backend, dataset_id, fact.text, k, context.get("node_sets") or [])
    return [passage(hit) for hit in hits]


def page_of(client: Any, scope: str, cursor: frozenset[str] | None) -> Flow[Listing]:
    """Cognee lists chunks only as the hits of a search, so each asks for twice as many as are known."""
    backend, seen = current_backend(), cursor or frozenset()
    if (dataset_id := (yield from _dataset(backend, scope, {}))) is None:
        return Listing([])
    count = max(_FIRST_PAGE, 2 * len(seen))
    hits = yield Invoke(_chunks, backend, dataset_id, "*", count, [])
    new = [each for each in map(passage, hits) if each.id not in seen]
    return Listing(new, seen.union(each.id for each in new) if new and len(hits) >= count else None)


async def _chunks(backend: Backend, dataset_id: str, query: str, k: int, node_sets: list[str]) -> list[Any]:
    try:
        found = await backend.search(dataset_id, query, k, node_sets)
    except Exception as error:
        if is_nothing_stored(error):
            return []
        raise
    return [hit for part in split(found) for hit in part.items]


def _dataset(backend: Backend, scope: str, context: Mapping[str, Any]) -> Flow[str | None]:
    """Gives the id of a dataset that exists. A scope is the name of one's own, or the id of another's."""
    own = yield from look_up(backend.own_datasets)
    named = scope or context.get("dataset") or (next(iter(own.values())) if len(own) == 1 else "main_dataset")
    if found := next((id_ for id_, name in own.items() if named in (name, id_)), None):
        return str(found)
    return named if (yield from look_up(backend.has_dataset, named)) else None
