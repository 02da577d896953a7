"""Reads Cognee's calls and errors, and the many shapes of its results as a row of parts."""

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from cognee.modules.retrieval.chunks_retriever import render_chunk_context

from feedbackbridge.adapter import Call, Candidate, Shown

from .. import _marks
from .._filing import moment

Session = tuple[Mapping[str, Any], list[Mapping[str, Any]]]


class EntryGoneError(LookupError):
    def __init__(self) -> None:
        super().__init__("Cognee no longer has this answer's session entry: it expired or was deleted.")


def is_nothing_stored(error: Exception) -> bool:
    """Whether Cognee, here or on a server, refused to search a dataset that has nothing indexed."""
    said = f"{field(error, 'name')} {error} {field(field(error, 'response'), 'text')}"
    return bool(re.search("DatasetNotFoundError|NoDataError|SearchPreconditionError", said))


def session_name(dataset_id: object) -> str:
    """The session that Cognee uses when a call names none."""
    return f"default_session_{dataset_id}" if dataset_id else "default_session"


def field(item: Any, name: str) -> Any:
    """Local results are objects where remote ones are dicts."""
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def search_type(call: Call) -> str | None:
    """None leaves the choice to Cognee."""
    given = call.get("query_type")
    name: str | None = getattr(given, "value", given)
    return name


def payload(hit: Any) -> Any:
    return field(hit, "payload") or hit


def passage(hit: Any) -> Candidate:
    """A chunk or a summary, bare or as the vector store returns it."""
    stored = payload(hit)
    milliseconds = stored.get("created_at")
    created_at = moment(milliseconds / 1000 if isinstance(milliseconds, int | float) else milliseconds)
    return Candidate(str(stored["id"]), stored.get("text") or "", field(hit, "score"), created_at=created_at)


def _mark(hit: Any, prefix: str) -> Any:
    """A hit may hold its text twice: `recall` repeats it under `raw`."""
    inner = {name: _mark(field(hit, name), prefix) for name in ("raw", "payload") if field(hit, name)}
    return _marks.on_field("text")(_marks.with_fields(hit, inner), prefix)


def relation_id(scope: str, source: object, relationship: object, target: object) -> str:
    """Cognee's own id for an edge is the same in every dataset that holds that fact."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, json.dumps([scope, str(source), relationship, str(target)])))


class Part(NamedTuple):
    """A run of a result's elements that have one source and one dataset."""

    elements: list[Any]
    items: list[Any]
    """The hits, or the answers."""
    evidence: Sequence[Mapping[str, Any]] = ()
    dataset_id: str | None = None
    source: str = "graph"

    @property
    def has_hits(self) -> bool:
        return any(
            isinstance(item, Mapping) and {"id", "text", "created_at"} <= set(item) for item in self.items
        )

    def keep(self, shown: Shown) -> list[Any]:
        """Gives the elements with only these items."""
        if not _holds_items(element := self.elements[0]):
            return _marks.shown_of(self.elements, shown, _mark)
        lists = (key for key in ("search_result", "text_result", "objects_result") if element.get(key))
        kept = element | {key: _marks.shown_of(element[key], shown, _mark) for key in lists}
        if element.get("context_result"):
            kept["context_result"] = render_chunk_context([payload(hit) for hit in kept["objects_result"]])
        return [kept]


def split(result: list[Any]) -> list[Part]:
    if all(map(_holds_items, result)):
        return [_searched(each) for each in result]
    if all(field(each, "source") for each in result):
        runs = groupby(result, lambda each: (_dataset_id(each), field(each, "source")))
        return [_recalled(list(run), *key) for key, run in runs]
    # The bare list of `search` without access control.
    return [Part(result, result)]


def _holds_items(element: Any) -> bool:
    return isinstance(element, Mapping) and ("search_result" in element or "text_result" in element)


def _searched(element: Mapping[str, Any]) -> Part:
    """From `search`: one dict that holds the items."""
    items = as_list(element.get("search_result") or element.get("text_result") or None)
    return Part([element], items, as_list(element.get("evidence")), _dataset_id(element))


def _recalled(elements: list[Any], dataset_id: str | None, source: str) -> Part:
    """From `recall`: an element for each item. Only the graph's are read."""
    raws = [field(element, "raw") for element in elements if source == "graph"]
    items = [raw["value"] if set(raw) == {"value"} else raw for raw in raws]
    evidence = as_list(field(field(elements[0], "metadata"), "evidence"))
    return Part(elements, items, evidence, dataset_id, source)


def _dataset_id(element: Any) -> str | None:
    dataset_id = field(element, "dataset_id")
    return str(dataset_id) if dataset_id else None
