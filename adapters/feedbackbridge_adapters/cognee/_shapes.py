"""Reads the many shapes of Cognee's results as a row of parts, one for each dataset."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from cognee.modules.retrieval.chunks_retriever import render_chunk_context

from feedbackbridge.adapter import Call, Candidate, Shown

from .. import _marks
from .._filing import moment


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


@dataclass(frozen=True)
class Part:
    """A run of a result's elements. As it stands: the bare list of `search` without access control."""

    elements: list[Any]
    source: str = "graph"
    dataset_id: str | None = None

    @property
    def items(self) -> list[Any]:
        """The hits, or the answers."""
        return self.elements

    @property
    def contexts(self) -> list[Any]:
        """What `only_context` gave."""
        return self.items

    @property
    def evidence(self) -> list[Mapping[str, Any]]:
        return []

    @property
    def has_hits(self) -> bool:
        return any(
            isinstance(item, Mapping) and {"id", "text", "created_at"} <= set(item) for item in self.items
        )

    def keep(self, shown: Shown) -> list[Any]:
        return _marks.shown_of(self.elements, shown, _mark)

    def with_texts(self, texts: Mapping[str, str]) -> list[Any]:
        """Gives the elements with these finished texts replaced, wherever they are repeated."""
        changed: list[Any] = _marks.rewritten(
            self.elements, lambda part: texts.get(part, part) if isinstance(part, str) else part
        )
        return changed


class _Recalled(Part):
    """From `recall`: an element for each item."""

    @property
    def items(self) -> list[Any]:
        raws = [field(element, "raw") for element in self.elements]
        return [raw["value"] if set(raw) == {"value"} else raw for raw in raws]

    @property
    def evidence(self) -> list[Mapping[str, Any]]:
        return as_list(field(self.elements[0], "metadata").get("evidence"))


class _Searched(Part):
    """From `search`: one dict that holds the items."""

    @property
    def items(self) -> list[Any]:
        [element] = self.elements
        return as_list(element.get("search_result") or element.get("text_result") or None)

    @property
    def contexts(self) -> list[Any]:
        return [*self.items, *as_list(self.elements[0].get("context_result"))]

    @property
    def evidence(self) -> list[Mapping[str, Any]]:
        return as_list(self.elements[0].get("evidence"))

    def keep(self, shown: Shown) -> list[Any]:
        [element] = self.elements
        lists = (key for key in ("search_result", "text_result", "objects_result") if element.get(key))
        kept = element | {key: _marks.shown_of(element[key], shown, _mark) for key in lists}
        if element.get("context_result"):
            kept["context_result"] = render_chunk_context([payload(hit) for hit in kept["objects_result"]])
        return [kept]


def split(result: list[Any]) -> list[Part]:
    if all(isinstance(each, Mapping) and {"search_result", "text_result"} & set(each) for each in result):
        return [_Searched([each], dataset_id=_dataset_id(each)) for each in result]
    if all(field(each, "source") for each in result):
        runs = groupby(result, lambda each: (field(each, "source"), _dataset_id(each)))
        return [_Recalled(list(run), source, dataset_id) for (source, dataset_id), run in runs]
    return [Part(result)]


def _dataset_id(element: Any) -> str | None:
    dataset_id = field(element, "dataset_id")
    return str(dataset_id) if dataset_id else None
