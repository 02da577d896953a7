"""Cognee's `search` and `recall`.

Lists of hits are re-ranked, each alone, since `top_k` counts per dataset. Of finished text we record what
each answer drew on, and which session entry holds it.
"""

import json
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from typing import Any

from cognee.base_config import get_base_config

from feedbackbridge.adapter import (
    Annotate,
    Call,
    Candidate,
    FetchMore,
    Flow,
    Rank,
    Route,
    Warn,
    Widen,
    is_count,
)

from .. import _finished, _marks, _shared
from ._context import ContextRanking
from ._facts import filing
from ._local import Local
from ._scopes import Backend, Scopes, current_backend, look_up
from ._shapes import Part, as_list, field, passage, search_type, split

SHARED_STORE = (
    "Cognee's access control is off, so a search reads every dataset and they all share one scope. "
    "Set ENABLE_BACKEND_ACCESS_CONTROL=true to keep them apart."
)
_LIST_TYPES = ("CHUNKS", "CHUNKS_LEXICAL", "SUMMARIES")
DEFAULT_COUNT = 15
# What `recall` mixes in from a session also follows top_k, best first.
_COUNTED_SOURCES = ("session", "trace")
_REMEMBERED_ENTRIES = 4096
_NOT_RERANKED = _shared.only_cleaned(
    "Cognee's completion",
    "SearchType.CHUNKS, or on local stores adapter=CogneeAdapter(rerank_context=True)",
)
_OUT_OF_REACH = _shared.not_reranked(
    "Cognee's answer", "the server writes it", "Search with SearchType.CHUNKS or only_context=True instead."
)
_NO_ENTRY = "Could not read the session of a Cognee answer, so a rating of it will not be forwarded."


class Searches:
    def __init__(self, scopes: Scopes, *, rerank_context: bool, apply_weights: bool) -> None:
        self._scopes, self._rerank_context, self._apply_weights = scopes, rerank_context, apply_weights
        self._claimed = _shared.Remembered[bool](_REMEMBERED_ENTRIES)

    def handle(self, call: Call) -> Flow[Any]:
        backend = current_backend()
        if not backend.isolates and (call.get("datasets") or call.get("dataset_ids")):
            yield Warn(SHARED_STORE)
        if search_type(call) in _LIST_TYPES and not call.get("only_context"):
            return (yield from _rerank_lists(call, self._scopes))
        local = isinstance(backend, Local)
        route = self._route(call, local)
        ranking = ContextRanking(call, self._scopes, route, ranks=self._rerank_context)
        started = time.time()
        with ranking.active() if local else nullcontext():
            result = yield call
        during = started, time.time()

        parts = [part for part in split(result) if part.source == "graph"]
        # Cognee may have chosen a list type. The rows of a type that the caller chose, such as CYPHER, can
        # look like hits too, but that call must not be cut or sent again.
        if search_type(call) in (None, "FEELING_LUCKY") and any(part.has_hits for part in parts):
            return (yield from _rerank_lists(call, self._scopes, result))
        if not parts and not ranking.steps:
            yield from _record_nothing(call, self._scopes)
        for part in parts:
            scope = yield from self._scopes.of(part.dataset_id)
            try:
                twinned = sum(other.items == part.items for other in parts) > 1
                entry, sources = yield from self._sources(backend, call, part, during, twinned)
            except LookupError:
                yield Warn(_NO_ENTRY)
                entry, sources = {}, _cited(part)
            if scope in ranking.steps:
                yield Annotate(entry, rank=ranking.steps[scope])
                continue
            if part.items or call.get("only_context"):
                yield _NOT_RERANKED if local or call.get("only_context") else _OUT_OF_REACH
            query, context = call.get("query_text"), {**entry, **filing(call, scope)}
            yield Rank(query, sources, scope=scope, observe=True, route=route, context=context)
        return result if local or not call.get("only_context") else (yield from self._cleaned(result))

    def _cleaned(self, result: list[Any]) -> Flow[list[Any]]:
        """A server's context, whose lines can be known only by their wording."""
        elements = []
        for part in split(result):
            texts = {}
            if part.source == "graph":
                scope = yield from self._scopes.of(part.dataset_id)
                for text in [*part.items, *as_list(field(part.elements[0], "context_result"))]:
                    if isinstance(text, str):
                        texts[text], _ = yield from _finished.cleaned(text, scope)
            elements += _with_texts(part.elements, texts)
        return elements

    def _route(self, call: Call, local: bool) -> Route:
        # Only the graph's triplet search reads the weights. With any influence, hybrid defers to it.
        kind = search_type(call) or "HYBRID_COMPLETION"
        influence = call.get("feedback_influence", get_base_config().default_feedback_influence)
        reads_weights = bool(influence) and kind.startswith(("GRAPH_", "HYBRID_"))
        return Route(
            name="session_feedback",
            rates="recall",
            slot="qa_id",
            needs=("qa_id",),
            # A server has no route that clears a rating.
            retractable=local,
            moves_ranking=local and self._apply_weights and reads_weights,
        )

    def _sources(
        self, backend: Backend, call: Call, part: Part, during: tuple[float, float], twinned: bool
    ) -> Flow[tuple[Mapping[str, Any], list[Candidate]]]:
        """Gives the address of an answer's session entry, and the memories that the answer drew on."""
        entry: Mapping[str, Any] = {}
        context: Mapping[str, Any] = {}
        if part.items and not call.get("only_context"):
            # Cognee does not say which entry a call wrote, so it is known by its question and answer.
            address, entries = yield from look_up(backend.session, call, part.dataset_id, during)
            question, answer = call.get("query_text"), part.items[0]
            matches = [e for e in entries if e["question"] == question and _says(e["answer"], answer)]
            if twinned and len(matches) > 1:
                matches = yield from _of_dataset(backend, matches, part)
            # Each entry goes to one call, however alike the calls are.
            entry = next((match for match in matches if not self._claimed.put(match["qa_id"], True)), {})
            if entry:
                context = {**address, "qa_id": entry["qa_id"], "apply_weights": self._apply_weights}
        node_ids = [each.id for each in _cited(part)] or _node_ids(entry)
        texts = (yield from look_up(backend.passages, part.dataset_id, node_ids)) if node_ids else {}
        # A graph's entities far outnumber its passages, and would thin out the blame.
        known = [each for each in node_ids if each in texts] or node_ids
        return context, [Candidate(each, texts.get(each, "")) for each in known]


def _rerank_lists(call: Call, scopes: Scopes, fetched: list[Any] | None = None) -> Flow[list[Any]]:
    """`fetched` is the result of the call as it was made, if that has been sent already."""
    k = depth = call.get("top_k", DEFAULT_COUNT)
    # A model picks FEELING_LUCKY's type, and might pick a completion the second time.
    if is_count(k) and search_type(call) != "FEELING_LUCKY":
        depth = yield Widen(k)
    if fetched is None:
        fetched = yield (call if depth == k else call.replace(top_k=depth))
    elif depth != k:
        wider = yield from _fetch_more(call, depth)
        fetched, depth = (fetched, k) if wider is None else (wider, depth)
    assert fetched is not None

    kept: list[Any] = []
    parts = split(fetched)
    for part in parts:
        if part.source == "graph":
            kept += yield from _rank(call, part, (yield from scopes.of(part.dataset_id)), k, depth)
        else:
            kept += part.elements[:k] if depth != k and part.source in _COUNTED_SOURCES else part.elements
    if all(part.source != "graph" for part in parts):
        yield from _record_nothing(call, scopes)
    return kept


def _record_nothing(call: Call, scopes: Scopes) -> Flow[None]:
    """So that the caller can still report what was `missing`."""
    scope = yield from scopes.asked_for(call)
    yield Rank(call.get("query_text"), [], scope=scope, context=filing(call, scope))


def _rank(call: Call, part: Part, scope: str, k: int, depth: int) -> Flow[list[Any]]:
    widened = more = depth != k
    while True:
        hits = [passage(item) for item in part.items]
        shown = yield Rank(
            call.get("query_text"),
            hits,
            k=k if widened else None,
            scope=scope,
            deeper=more and depth <= len(hits) and Widen(depth),
            context=filing(call, scope),
        )
        if not isinstance(shown, FetchMore):
            return part.elements if shown == list(range(len(hits))) and not shown.marks else part.keep(shown)
        depth = shown.depth
        deeper = split((yield from _fetch_more(call, depth)) or [])
        same = [each for each in deeper if (each.source, each.dataset_id) == ("graph", part.dataset_id)]
        part, more = (same[0], True) if same else (part, False)


def _fetch_more(call: Call, depth: int) -> Flow[list[Any] | None]:
    """None on failure, since there are results in hand."""
    found: list[Any] | None = yield from _shared.attempt(_shared.in_time(call.replace(top_k=depth)))
    if found is None:
        yield _shared.not_fetched("Cognee")
    return found


def _with_texts(value: Any, texts: Mapping[str, str]) -> Any:
    """Replaces these finished texts, wherever they are repeated."""
    return _marks.rewritten(value, lambda part: texts.get(part, part) if isinstance(part, str) else part)


def _of_dataset(
    backend: Backend, entries: list[Mapping[str, Any]], part: Part
) -> Flow[list[Mapping[str, Any]]]:
    """Several datasets gave one answer in one session. Failing to tell whose is whose, no ids are taken."""
    own = []
    for entry in entries:
        if (yield from look_up(backend.passages, part.dataset_id, _node_ids(entry))):
            own.append(entry)
    return own or [{"qa_id": entry["qa_id"]} for entry in entries]


def _says(stored: str, answer: Any) -> bool:
    if isinstance(answer, str):
        # Citations are appended after the entry is written.
        return answer == stored or answer.startswith(f"{stored}\n\nEvidence:")
    with suppress(ValueError):
        return bool(
            json.loads(stored)
            == (answer.model_dump(mode="json") if hasattr(answer, "model_dump") else answer)
        )
    return False


def _node_ids(entry: Mapping[str, Any]) -> list[str]:
    return list((entry.get("used_graph_element_ids") or {}).get("node_ids", ()))


def _cited(part: Part) -> list[Candidate]:
    cited = (each for each in part.evidence if field(each, "kind") in ("segment", "graph_node"))
    return [Candidate(each) for each in dict.fromkeys(each["artifact_id"] for each in cited)]
