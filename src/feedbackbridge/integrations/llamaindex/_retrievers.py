"""Retrievers and a node postprocessor. Nothing is added to a node: its metadata would enter the prompt."""

import copy
from abc import abstractmethod
from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle, TextNode
from pydantic import Field, PositiveInt, PrivateAttr

from feedbackbridge import Bridge, Candidate, InvalidInputError
from feedbackbridge.adapter import is_count, unmarked

from .._candidates import first_date, usable_id
from .._memories import Memories, Shared, check_k
from .._reranker import Reranker
from .._twins import either, run
from .._users import turn_user
from ._memory import Scope, find_scope


class _Retriever(BaseRetriever):
    @abstractmethod
    async def _nodes(self, query: QueryBundle) -> list[NodeWithScore]: ...

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return run(self._nodes(query_bundle))

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await self._nodes(query_bundle)

    # These keep the list that the bridge knows. `BaseRetriever` would hand out a copy, which is no target.

    def _handle_recursive_retrieval(
        self, query_bundle: QueryBundle, nodes: list[NodeWithScore]
    ) -> list[NodeWithScore]:
        return nodes

    async def _ahandle_recursive_retrieval(
        self, query_bundle: QueryBundle, nodes: list[NodeWithScore]
    ) -> list[NodeWithScore]:
        return nodes


class MemoryRetriever(_Retriever):
    """Any wrapped client as a retriever. `scope` is a string, or a function that may give None.

    `shared` is as for `MemoryBlock`, and `k` counts for each scope.
    """

    def __init__(
        self, *, bridge: Bridge, client: object, scope: Scope | None = None, shared: Shared = (), k: int = 5
    ) -> None:
        super().__init__()
        if scope is None and not shared:
            raise InvalidInputError("Say whose memories to use: set scope=..., shared=... or both.")
        self._bridge, self._scope, self._memories = bridge, scope, Memories(bridge, client, shared, k)

    async def _nodes(self, query: QueryBundle) -> list[NodeWithScore]:
        if not ((scope := find_scope(self._scope)) or self._memories.shared):
            return []
        recall = await self._memories.as_one(query.query_str, scope, turn_user(self._bridge, None))
        nodes = [NodeWithScore(node=TextNode(id_=m.id, text=m.text), score=m.score) for m in recall.items]
        return self._bridge.attach(nodes, recall)


class FeedbackRetriever(_Retriever):
    """Re-ranks any other retriever. `k` is by default its `similarity_top_k`.

    `source` keeps the outcomes of two indexes apart.

    Once there is feedback, it asks for more if the retriever has a `similarity_top_k`, and neither
    `objects` nor `hybrid_top_k`. If that search fails, the original one is sent. From any other retriever,
    fetch plenty.
    """

    def __init__(
        self,
        *,
        bridge: Bridge,
        retriever: BaseRetriever,
        scope: Scope | None = None,
        k: int | None = None,
        source: str = "llamaindex",
    ) -> None:
        super().__init__(callback_manager=getattr(retriever, "callback_manager", None))
        self._retriever, self._scope, self._k = retriever, scope, None if k is None else check_k(k)
        self._reranker = Reranker(bridge, source, _candidate, _marked)

    async def _nodes(self, query: QueryBundle) -> list[NodeWithScore]:
        async def fetch(count: int | None) -> Any:
            retriever: Any = self._retriever
            if count is not None:
                # A copy, because the retriever may be serving other tasks.
                retriever = copy.copy(retriever)
                retriever.similarity_top_k = count
            return await either(retriever, "retrieve", query)

        scope, own_count = find_scope(self._scope), _count_of(self._retriever)
        return await self._reranker.retrieve(query.query_str, scope, self._k, own_count, fetch)


class FeedbackPostprocessor(BaseNodePostprocessor):
    """Re-ranks the nodes that it is given and keeps `k`. It cannot fetch more, so give it plenty."""

    bridge: Bridge = Field(exclude=True)
    k: PositiveInt | None = None
    scope: Scope | None = Field(default=None, exclude=True)
    source: str = "llamaindex"

    _reranker: Reranker[NodeWithScore] = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        self._reranker = Reranker(self.bridge, self.source, _candidate, _marked)

    @classmethod
    def class_name(cls) -> str:
        return "FeedbackPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        query = query_bundle.query_str if query_bundle else ""
        return run(self._reranker.cut(query, find_scope(self.scope), self.k, nodes))


def _count_of(retriever: BaseRetriever) -> int | None:
    """Hits that lead to other retrievers, and hybrid searches, can give more than `similarity_top_k`."""
    exceeds_it = getattr(retriever, "object_map", None) or getattr(retriever, "_hybrid_top_k", None)
    count = getattr(retriever, "similarity_top_k", None)
    return count if is_count(count) and not exceeds_it else None


def _candidate(hit: NodeWithScore) -> Candidate:
    text, labels = unmarked(hit.node.get_content(MetadataMode.NONE)), hit.node.metadata
    # The last two are what LlamaIndex's file readers set.
    stored = first_date(*map(labels.get, ("created_at", "last_modified_date", "creation_date")))
    return Candidate(usable_id(hit.node.node_id, text), text, hit.score, created_at=stored)


def _marked(hit: NodeWithScore, prefix: str) -> NodeWithScore:
    node = hit.node.model_copy()
    node.set_content(prefix + unmarked(node.get_content(MetadataMode.NONE)))
    return hit.model_copy(update={"node": node})
