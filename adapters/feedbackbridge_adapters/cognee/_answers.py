"""Calls that return finished text: records what each answer drew on, and which session entry holds it."""

import json
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple

from cognee.base_config import get_base_config

from feedbackbridge.adapter import Annotate, Call, Candidate, Flow, Rank, Route, Warn

from .. import _finished, _shared
from ._backend import Backend, look_up
from ._context import ContextRanking
from ._facts import filing
from ._lists import record_nothing, rerank_lists
from ._local import Local
from ._scopes import Scopes, current_backend
from ._shapes import Part, field, search_type, split

_REMEMBERED_ENTRIES = 4096
_NOT_RERANKED = _shared.only_cleaned(
    "Cognee's completion",
    "SearchType.CHUNKS, or on local stores adapter=CogneeAdapter(rerank_context=True)",
)
_OUT_OF_REACH = _shared.not_reranked(
    "Cognee's answer", "the server writes it", "Search with SearchType.CHUNKS or only_context=True instead."
)
_NO_ENTRY = "Could not read the session of a Cognee answer, so a rating of it will not be forwarded."


class _Sources(NamedTuple):
    context: Mapping[str, Any]
    candidates: list[Candidate]


class Answers:
    def __init__(self, scopes: Scopes, *, rerank_context: bool, apply_weights: bool) -> None:
        self._scopes, self._rerank_context, self._apply_weights = scopes, rerank_context, apply_weights
        self._claimed = _shared.Remembered[bool](_REMEMBERED_ENTRIES)

    def handle(self, call: Call) -> Flow[Any]:
        backend = current_backend()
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
            return (yield from rerank_lists(call, self._scopes, result))
        if not parts and not ranking.steps:
            yield from record_nothing(call, self._scopes)
        for part in parts:
            scope = yield from self._scopes.of(part.dataset_id)
            try:
                twinned = sum(other.items == part.items for other in parts) > 1
                sources = yield from self._sources(backend, call, part, during, twinned)
            except LookupError:
                yield Warn(_NO_ENTRY)
                sources = _Sources({}, _cited(part))
            if scope in ranking.steps:
                yield Annotate(sources.context, rank=ranking.steps[scope])
                continue
            if part.items or call.get("only_context"):
                yield _NOT_RERANKED if local or call.get("only_context") else _OUT_OF_REACH
            query, context = call.get("query_text"), {**sources.context, **filing(call, scope)}
            yield Rank(query, sources.candidates, scope=scope, observe=True, route=route, context=context)
        return result if local or not call.get("only_context") else (yield from self._cleaned(result))

    def _cleaned(self, result: list[Any]) -> Flow[list[Any]]:
        """A server's context, whose lines can be known only by their wording."""
        elements = []
        for part in split(result):
            texts = {}
            if part.source == "graph":
                scope = yield from self._scopes.of(part.dataset_id)
                for text in (each for each in part.contexts if isinstance(each, str)):
                    texts[text], _ = yield from _finished.cleaned(text, scope)
            elements += part.with_texts(texts)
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
    ) -> Flow[_Sources]:
        """Cognee does not say which entry a call wrote, so it is known by its question and answer."""
        entry: Mapping[str, Any] = {}
        context: Mapping[str, Any] = {}
        if part.items and not call.get("only_context"):
            session = yield from look_up(backend.session, call, part.dataset_id, during)
            question, answer = call.get("query_text"), part.items[0]
            matches = [e for e in session.entries if e["question"] == question and _says(e["answer"], answer)]
            if twinned and len(matches) > 1:
                matches = yield from _of_dataset(backend, matches, part)
            entry = next((match for match in matches if self._claim(match["qa_id"])), {})
            if entry:
                context = {**session.address, "qa_id": entry["qa_id"], "apply_weights": self._apply_weights}
        node_ids = [each.id for each in _cited(part)] or _node_ids(entry)
        texts = (yield from look_up(backend.passages, part.dataset_id, node_ids)) if node_ids else {}
        # A graph's entities far outnumber its passages, and would thin out the blame.
        known = [each for each in node_ids if each in texts] or node_ids
        return _Sources(context, [Candidate(each, texts.get(each, "")) for each in known])

    def _claim(self, qa_id: str) -> bool:
        """Each entry goes to one call, however alike the calls are."""
        return not self._claimed.put(qa_id, True)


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
