"""Cleans what a completion retrieved before its prompt is built, and re-ranks it for those who opt in.

Cognee's own hook, `use_retriever`, swaps a class for the whole process and turns off concurrent session
turns. Instead, its retriever factory is wrapped once, and adjusts only the instances made for a wrapped call.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from importlib import import_module
from typing import Any

from feedbackbridge.adapter import Call, Candidate, Check, Flow, Rank, Route, Widen, is_count

from .. import _finished
from ._facts import filing
from ._scopes import Scopes
from ._shapes import passage, relation_id

# By exact class: subclasses retrieve in several rounds.
_COUNT_ATTRIBUTES = {
    "CompletionRetriever": "top_k",
    "GraphCompletionRetriever": "top_k",
    "HybridRetriever": "chunks_top_k",
}
# These return finished text only under `only_context`.
_LIST_RETRIEVERS = ("ChunksRetriever", "SummariesRetriever", "BM25ChunksRetriever")
# An edge with no text of its own is described by this much of the passage at either end.
_QUOTE_LENGTH = 80

_current: ContextVar["ContextRanking | None"] = ContextVar("feedbackbridge_cognee_context", default=None)


class ContextRanking:
    """One call's part in the retrievers that Cognee makes for it, one for each dataset."""

    def __init__(self, call: Call, scopes: Scopes, route: Route, *, ranks: bool) -> None:
        self._call, self._scopes, self._route, self._ranks = call, scopes, route, ranks
        self.steps: dict[str, Rank] = {}
        """What has been ranked, by scope."""

    @contextmanager
    def active(self) -> Iterator[None]:
        _wrap_factory()
        _current.set(self)
        try:
            yield
        finally:
            # Not a token reset: a cancelled call's flow may be closed in another context.
            if _current.get() is self:
                _current.set(None)

    async def adjust(self, retriever: Any, options: dict[str, Any]) -> None:
        await self._call.resume(self._adjust(retriever, options))

    def _adjust(self, retriever: Any, options: dict[str, Any]) -> Flow[None]:
        name = type(retriever).__name__
        fused = name in _LIST_RETRIEVERS
        if fused and not options.get("only_context"):
            return
        scope = yield from self._scopes.of(getattr(options.get("dataset"), "id", None))
        attribute = "top_k" if fused else _COUNT_ATTRIBUTES.get(name)
        self._clean_for(retriever, scope, is_known=attribute is not None)
        # An agentic completion runs searches of its own, which are not the caller's recall.
        is_callers = options.get("query_text") == self._call.get("query_text")
        if self._ranks and is_callers and attribute and is_count(getattr(retriever, attribute)):
            yield from self._rank_for(retriever, attribute, scope, fused=fused)

    def _clean_for(self, retriever: Any, scope: str, *, is_known: bool) -> None:
        """Of a retriever whose objects we do not know, only the text is cleaned."""
        build = retriever.get_context_from_objects

        async def build_context(*args: Any, **kwargs: Any) -> Any:
            retrieved = kwargs.get("retrieved_objects") if is_known else None
            known = await self._call.resume(_drop_withheld(retrieved, scope))
            context = await build(*args, **kwargs)
            if not isinstance(context, str):
                return context
            cleaned = await self._call.resume(_finished.cleaned(context, scope, known or ()))
            return cleaned[0] if cleaned else context

        retriever.get_context_from_objects = build_context

    def _rank_for(self, retriever: Any, attribute: str, scope: str, *, fused: bool) -> Flow[None]:
        k = getattr(retriever, attribute)
        depth = yield Widen(k)
        build, merge = retriever.get_context_from_objects, retriever.merge_retrieved_objects
        retrieve = retriever.get_retrieved_objects

        async def retrieve_or_fewer(*args: Any, **kwargs: Any) -> Any:
            try:
                return await retrieve(*args, **kwargs)
            except Exception as error:
                # Errors with a status are Cognee's own or a model's, and have nothing to do with the count.
                if hasattr(error, "status_code"):
                    raise
            # The store may cap its results. Only the retrieval is repeated, so no answer is paid for twice.
            setattr(retriever, attribute, k)
            return await retrieve(*args, **kwargs)

        def merge_lanes(primary: Any, secondary: Any) -> Any:
            # Cognee keeps the last places for hits on the conversation so far; ours would fall below the cut.
            wide = merge(primary, secondary)
            setattr(retriever, attribute, k)
            merged = merge(_head(primary, k), _head(secondary, k))
            seen = {_identity(each) for each in _items(merged)}
            _items(merged).extend(each for each in _items(wide) if _identity(each) not in seen)
            if isinstance(merged, dict):
                merged["chunk_summaries"] = wide["chunk_summaries"]
            return merged

        async def build_context(*, retrieved_objects: Any, **rest: Any) -> Any:
            # In place, because the session entry and the citations are made from this same object.
            items = _items(retrieved_objects)
            if fetched := list(items):
                chosen = await self._call.resume(self._choose(items, scope, k))
                items[:] = items[:k] if chosen is None else chosen
            if isinstance(retrieved_objects, dict) and depth != k:
                await self._call.resume(_tidy_lanes(retrieved_objects, fetched, scope))
            return await build(retrieved_objects=retrieved_objects, **rest)

        retriever.get_context_from_objects = build_context
        if depth != k:
            setattr(retriever, attribute, depth)
            retriever.get_retrieved_objects = retrieve_or_fewer
            if not fused:
                retriever.merge_retrieved_objects = merge_lanes

    def _choose(self, items: list[Any], scope: str, k: int) -> Flow[list[Any]]:
        """Triplets that quote the same passage are one memory, and stand or fall together."""
        memories = [_memory(item, scope) for item in items]
        candidates = list({memory.id: memory for memory in memories}.values())
        count = len({memory.id for memory in memories[:k]})
        query, context = self._call.get("query_text"), filing(self._call, scope)
        step = Rank(query, candidates, k=count, scope=scope, route=self._route, context=context)
        shown = yield step
        self.steps[scope] = step
        if shown == list(range(count)):
            return items[:k]
        places = [[n for n, memory in enumerate(memories) if memory.id == candidates[c].id] for c in shown]
        return [items[n] for group in places for n in ([n for n in group if n < k] or group[:1])]


def _drop_withheld(retrieved: Any, scope: str) -> Flow[list[Candidate]]:
    """Gives the memories that stay. In place, since the session entry and the citations are made from it."""
    items = _items(retrieved)
    fetched, memories = list(items), [_memory(item, scope) for item in items]
    withheld = (yield Check(memories, scope)).withheld if items else ()
    if withheld:
        items[:] = [item for n, item in enumerate(fetched) if n not in withheld]
        if isinstance(retrieved, dict):
            yield from _tidy_lanes(retrieved, fetched, scope)
    return [memory for n, memory in enumerate(memories) if n not in withheld]


def _tidy_lanes(lanes: dict[str, Any], fetched: list[Any], scope: str) -> Flow[None]:
    """Hybrid's entities and facts quote passages too, and would bring a withheld one back."""
    shown = {passage(each).id for each in lanes["chunks"]}
    lanes["chunk_summaries"] = {key: text for key, text in lanes["chunk_summaries"].items() if key in shown}
    pool = [passage(each) for each in fetched]
    standing = yield Check(pool, scope)
    withheld = {each.id: each.text for n, each in enumerate(pool) if n in standing.withheld}
    quotes = tuple(" ".join(text.split())[:_QUOTE_LENGTH] for text in withheld.values() if text.strip())
    endings = tuple(f" {quote}." for quote in quotes)
    lanes["facts"] = [
        fact
        for fact in lanes["facts"]
        if not (fact["text"].startswith(quotes) or fact["text"].endswith(endings))
    ]
    for entity in lanes["entities"]:
        edges = entity.get("edges", [])
        edges[:] = [e for e in edges if withheld.keys().isdisjoint((e.get("source_id"), e.get("target_id")))]


@cache
def _wrap_factory() -> None:
    module: Any = import_module("cognee.modules.search.methods.get_retriever_output")
    factory = module.get_search_type_retriever_instance

    @wraps(factory)
    async def make_retriever(*args: Any, **options: Any) -> Any:
        retriever = await factory(*args, **options)
        if ranking := _current.get():
            await ranking.adjust(retriever, options)
        return retriever

    module.get_search_type_retriever_instance = make_retriever


def _items(retrieved: Any) -> list[Any]:
    """Of hybrid retrieval's lanes, the passages."""
    items: list[Any] | None = retrieved.get("chunks") if isinstance(retrieved, dict) else retrieved
    return [] if items is None else items


def _head(retrieved: Any, k: int) -> Any:
    head = _items(retrieved)[:k]
    return retrieved | {"chunks": head} if isinstance(retrieved, dict) else head


def _identity(item: Any) -> str:
    return _relation(item, "").id if hasattr(item, "node1") else passage(item).id


def _memory(item: Any, scope: str) -> Candidate:
    if not hasattr(item, "node1"):
        return passage(item)
    quoted = [node for node in (item.node1, item.node2) if node.attributes.get("text")]
    # A summary's edge leads to its chunk, and the chunk is what callers know.
    return Candidate(str(quoted[-1].id), quoted[-1].attributes["text"]) if quoted else _relation(item, scope)


def _relation(edge: Any, scope: str) -> Candidate:
    relationship = edge.attributes.get("relationship_type") or edge.attributes.get("relationship_name")
    source, target = (node.attributes.get("name") or node.id for node in (edge.node1, edge.node2))
    memory_id = relation_id(scope, edge.node1.id, relationship, edge.node2.id)
    return Candidate(memory_id, f"{source} {relationship} {target}")
